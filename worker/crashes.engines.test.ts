import { eq } from 'drizzle-orm';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import { holdReply, holdRequest } from '@/lib/destinations/testing/faults';
import { builtCommand } from '@/lib/local/testing';
import { launch, type Launched } from '@/lib/local/testing/app';
import { stopLive } from '@/lib/services/live/stop-live';
import { readBacklog } from '@/lib/store/generations/pending-keys';
import { getRun, type Run } from '@/lib/store/runs/control';
import { generations, ranges } from '@/lib/store/schema/generations';
import { workers } from '@/lib/store/schema/runs';
import { TEST_SECRET } from '@/lib/store/testing';
import { expectIndexed } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { TEST_LEASE_MS, useRig } from '@/lib/sync/testing/rig';
import { expectSlotToCatchUp } from '@/lib/sync/testing/slot';

const rig = useRig({ worker: false });
const processes: Launched[] = [];
let command: string;

beforeAll(async () => void (command = await builtCommand()));
afterEach(async () => {
  await Promise.all(processes.splice(0).map((worker) => worker.stop('SIGKILL')));
  await rig.store.db.delete(workers);
});

async function startWorkers(count: number) {
  const env = {
    INDEXLOOM_DATABASE_URL: rig.store.url,
    INDEXLOOM_SECRET: TEST_SECRET,
    INDEXLOOM_LEASE_MS: String(TEST_LEASE_MS),
  };
  const started = Array.from({ length: count }, () => launch(command, ['worker'], env));
  processes.push(...started);
  await Promise.all(started.map((worker) => worker.prints(/Worker started/)));
}

async function holderOf(run: Run): Promise<Launched> {
  const { workerId } = await getRun(rig.store.db, run.id);
  const [worker] = await rig.store.db.select().from(workers).where(eq(workers.id, workerId!));
  return processes.find(({ child }) => child.pid === worker!.pid)!;
}

test('three workers share one load, and every document is written', async () => {
  const proxy = await engineProxy(rig);
  const scene = await itemsScene(
    rig,
    itemsSql(40_000),
    {},
    { engineUrl: proxy.url, destination: { concurrency: 1, replicas: 0 } },
  );
  await startWorkers(3);
  const held = proxy.hold(holdRequest, WRITES, 3);
  const run = await scene.start();
  await held.reached(3);
  const sharers = await rig.store.db
    .selectDistinct({ id: ranges.workerId })
    .from(ranges)
    .where(eq(ranges.runId, run.id));
  await held.release();

  expect(sharers.filter(({ id }) => id)).toHaveLength(3);
  expect(await scene.finished(run)).toMatchObject({
    status: 'succeeded',
    targets: [{ read: 40_000, written: 40_000 }],
  });
  expect(await scene.engine.count(scene.index())).toBe(40_000);
});

test('after kill -9 while preparing, loading and swapping, others finish the run, with counts that add up', async () => {
  const proxy = await engineProxy(rig);
  const scene = await itemsScene(rig, itemsSql(4000), {}, { engineUrl: proxy.url });
  await startWorkers(4);
  await scene.run();
  const [old] = await scene.engine.indexes(scene.name);

  // The engine does each step, and the worker dies before it hears of it.
  const steps = [/^PUT \/[^/]+$/, WRITES, /^POST \/_aliases/].map((step) => proxy.hold(holdReply, step));
  const run = await scene.start();
  for (const [at, step] of steps.entries()) {
    await step.reached();
    await (await holderOf(run)).stop('SIGKILL');
    await step.release();
    // The range that was written is done again without these rows, whose documents must not stay.
    if (at === 1) await scene.query('delete from items where id <= 10');
  }

  expect(await scene.finished(run)).toMatchObject({
    status: 'succeeded',
    attempt: 4,
    targets: [{ read: 3990, written: 3990 }],
  });
  await expectIndexed(scene, ALL_ITEMS);
  expect(await scene.engine.indexes(scene.name)).toEqual([expect.not.stringMatching(old!)]);
}, 180_000);

test('a live run survives SIGTERM, kill -9 and a worker that freezes and wakes, with no new load', async () => {
  const proxy = await engineProxy(rig);
  const scene = await itemsScene(rig, itemsSql(3), {}, { engineUrl: proxy.url });
  await startWorkers(4);
  const run = await scene.live();
  const change = (name: string) => scene.query(`update items set name = '${name}' where id = 1`);

  expect(await (await holderOf(run)).stop('SIGTERM')).toBe(0);
  await change('handed over');
  await expectIndexed(scene, ALL_ITEMS);

  // 1. A worker freezes with a write on its way. 2. Another takes over, and writes something newer.
  // 3. The old write lands. 4. The first worker wakes, and finds that it has lost the run.
  const late = proxy.hold(holdRequest);
  await change('stale');
  await late.reached();
  const frozen = await holderOf(run);
  frozen.child.kill('SIGSTOP');
  await change('newest');
  await expectSlotToCatchUp(scene);
  await eventually(() => readBacklog(rig.store.db, eq(generations.runId, run.id))).toMatchObject({ backlog: 0 });
  await expectIndexed(scene, ALL_ITEMS);
  await late.release();
  await eventually(() => scene.documents()).toMatchObject([{ name: 'stale' }, {}, {}]);
  frozen.child.kill('SIGCONT');
  await expectIndexed(scene, ALL_ITEMS);
  await frozen.prints(/joins again/);

  const lost = proxy.hold(holdRequest);
  await change('after the kill');
  await lost.reached();
  await (await holderOf(run)).stop('SIGKILL');
  await expectIndexed(scene, ALL_ITEMS);
  await lost.release();

  expect((await scene.log(run)).filter((line) => line === 'Loading.')).toHaveLength(1);
  await stopLive(rig.store, scene.pipelineId);
}, 180_000);
