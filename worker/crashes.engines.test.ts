import { eq } from 'drizzle-orm';
import pg from 'pg';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { WRITES, type Fault } from '@/lib/destinations/testing/fault-proxy';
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
import { FILMS, filmsScene, LOUD } from '@/lib/sync/testing/films';
import { ALL_ITEMS, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { countPending, endUnsureTime } from '@/lib/sync/testing/late-writes';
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

async function startWorkers(count: number, leaseMs = TEST_LEASE_MS) {
  const env = {
    INDEXLOOM_DATABASE_URL: rig.store.url,
    INDEXLOOM_SECRET: TEST_SECRET,
    INDEXLOOM_LEASE_MS: String(leaseMs),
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

test('an incremental run that is taken over is not overtaken by the last write of the dead worker', async () => {
  const proxy = await engineProxy(rig);
  const scene = await itemsScene(rig, itemsSql(3), {}, { engineUrl: proxy.url, patrolSeconds: 0 });
  await startWorkers(2);
  await scene.run();

  // 1. A worker dies with a write on its way. 2. The row changes. 3. The write lands, while the successor waits.
  const lost = proxy.hold(holdRequest);
  await scene.query("update items set name = 'lost' where id = 1");
  const run = await scene.start('incremental');
  await lost.reached();
  await (await holderOf(run)).stop('SIGKILL');
  await scene.query("update items set name = 'newest' where id = 1");
  await scene.until(run, async () => (await scene.log(run)).join().includes('got no answer and may still land'));
  await lost.release();
  await endUnsureTime(rig, scene);

  expect(await scene.finished(run)).toMatchObject({ status: 'succeeded', targets: [{ written: 1 }] });
  expect(await scene.documents()).toEqual(await scene.query(ALL_ITEMS));
});

test('a live run survives SIGTERM, kill -9 and a worker that freezes and wakes, with no new load', async () => {
  const proxy = await engineProxy(rig);
  const scene = await itemsScene(rig, itemsSql(3), {}, { engineUrl: proxy.url, patrolSeconds: 0 });
  await startWorkers(4);
  const run = await scene.live();
  const change = (name: string) => scene.query(`update items set name = '${name}' where id = 1`);

  expect(await (await holderOf(run)).stop('SIGTERM')).toBe(0);
  await change('handed over');
  await expectIndexed(scene, ALL_ITEMS);

  // 1. A worker freezes with a write on its way. 2. Another takes over, and writes something newer.
  // 3. The old write lands, later than anyone expects it. 4. The first worker wakes, and finds that it has lost the run.
  const late = proxy.hold(holdRequest);
  await change('stale');
  await late.reached();
  const frozen = await holderOf(run);
  frozen.child.kill('SIGSTOP');
  await change('newest');
  await expectSlotToCatchUp(scene);
  await eventually(() => readBacklog(rig.store.db, eq(generations.runId, run.id))).toMatchObject({ backlog: 0 });
  await expectIndexed(scene, ALL_ITEMS);
  await endUnsureTime(rig, scene);
  await eventually(() => countPending(rig, scene)).toEqual({ due: 0, repeated: 0 });
  await late.release();
  await eventually(() => scene.documents()).toMatchObject([{ name: 'stale' }, {}, {}]);
  frozen.child.kill('SIGCONT');
  await expectIndexed(scene, ALL_ITEMS);
  await frozen.prints(/joins again/);

  // 1. A worker dies with a write on its way. 2. Another writes something newer. 3. The old write lands. 4. Time passes.
  const lost = proxy.hold(holdRequest);
  await change('lost');
  await lost.reached();
  await (await holderOf(run)).stop('SIGKILL');
  await change('after the kill');
  await expectIndexed(scene, ALL_ITEMS);
  await eventually(() => countPending(rig, scene)).toEqual({ due: 0, repeated: 1 });
  await lost.release();
  await eventually(() => scene.documents()).toMatchObject([{ name: 'lost' }, {}, {}]);
  await endUnsureTime(rig, scene);
  await expectIndexed(scene, ALL_ITEMS);

  // 1. A worker has read a change, and cannot store its key. 2. It dies. 3. The slot still has the change.
  const blocker = new pg.Client(rig.store.url);
  await blocker.connect();
  await blocker.query('begin; lock table indexloom.pending_keys in share mode');
  await change('never stored');
  const [written] = await scene.query('select pg_current_wal_lsn() as position');
  const storing = `from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'
    and query like '%insert into%pending_keys%'`;
  await eventually(async () => (await rig.store.pool.query(`select ${storing}`)).rowCount).toEqual(1);
  await (await holderOf(run)).stop('SIGKILL');
  await rig.store.pool.query(`select pg_terminate_backend(pid) ${storing}`);
  await blocker.end();
  const kept = 'select confirmed_flush_lsn < $1 as kept from pg_replication_slots where database = current_database()';
  expect(await scene.query(kept, [written!.position])).toEqual([{ kept: true }]);
  await expectIndexed(scene, ALL_ITEMS);

  expect((await scene.log(run)).filter((line) => line === 'Loading.')).toHaveLength(1);
  await stopLive(rig.store, scene.pipelineId);
}, 180_000);

test('kill -9 at each step of a promotion and a rollback leaves one index serving, and no orphan', async () => {
  const [first, second] = [await engineProxy(rig), await engineProxy(rig, 'meilisearch')];
  const scene = await filmsScene(rig, { engineUrl: first.url });
  const meilisearch = await rig.engine('meilisearch');
  rig.later(() => meilisearch.dropAll(scene.name));
  const connection = await scene.connect('_other', meilisearch.connection(second.url));
  await scene.save({ destinations: [...scene.definition.destinations, { connection }] });
  await startWorkers(2, 2000);
  await scene.run();
  // An earlier previous index, for the promotion to drop.
  await scene.save({ indexes: [{ ...FILMS, fields: [...FILMS.fields!, { name: 'views', type: 'integer' }] }] });
  await scene.run();
  await scene.save({ indexes: [LOUD], release: { approval: 'manual' } });
  await scene.run();

  const SWAP = /^POST \/(_aliases|swap-indexes)/;
  const neverSent =
    (until: Promise<unknown>): Fault =>
    () =>
      until.then(() => 'drop' as const);
  // Before the swap is decided, before the engine has it, before the worker hears of it, and once it is recorded.
  const steps = [
    [neverSent, /^GET .*__loom_/],
    [neverSent, SWAP],
    [holdReply, SWAP],
    [neverSent, /^POST .*\/_?search/],
  ] as const;
  for (const [ask, title, states] of [
    [scene.promote, 'DINOSAUR 1', ['current 4', 'current 4', 'previous 3', 'previous 3']],
    [scene.rollBack, 'Dinosaur 1', ['current 3', 'current 3', 'previous 4', 'previous 4']],
  ] as const) {
    const holds = steps.map(([how, pattern]) => [first.hold(how, pattern), second.hold(how, pattern)]);
    const run = await ask();
    for (const both of holds) {
      await Promise.all(both.map((held) => held.reached()));
      await (await holderOf(run)).stop('SIGKILL');
      await Promise.all([...both.map((held) => held.release()), startWorkers(1, 2000)]);
      for (const engine of [scene.engine, meilisearch]) expect(await engine.count(scene.index())).toBe(120);
    }
    expect(await scene.finished(run)).toMatchObject({ status: 'succeeded' });
    expect(await scene.states()).toEqual(states);
    for (const engine of [scene.engine, meilisearch]) {
      expect(await engine.documents(scene.index())).toContainEqual(expect.objectContaining({ id: 1, title }));
      expect(await engine.indexes(scene.name)).toHaveLength(2);
    }
  }
}, 300_000);
