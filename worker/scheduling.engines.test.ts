import { expect, test } from 'vitest';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { stopLive } from '@/lib/services/live/stop-live';
import { getRun, requestCancel, resumeRun } from '@/lib/store/runs/control';
import { eventually } from '@/lib/sync/testing/eventually';
import { itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { useRig } from '@/lib/sync/testing/rig';

const rig = useRig({ worker: false });

test('live runs spread over the workers, and take no room from batch runs', async () => {
  const options = { env: { INDEXLOOM_WORKER_CONCURRENCY: '1' } };
  const started = [await rig.startWorker(options), await rig.startWorker(options)];
  const scenes = await Promise.all([1, 2, 3].map(() => itemsScene(rig, itemsSql(1))));
  const holders = [(await scenes[0]!.live()).workerId, (await scenes[1]!.live()).workerId];
  expect(holders[0]).not.toBe(holders[1]);
  expect(await scenes[2]!.run()).toMatchObject({ status: 'succeeded' });
  await Promise.all(scenes.map((scene) => stopLive(rig.store, scene.pipelineId)));
  await Promise.all(started.map((worker) => worker.stop()));
});

test('a second rebuild is the first, a repair waits for it, and a cancelled load resumes from its checkpoints', async () => {
  const worker = await rig.startWorker();
  const proxy = await engineProxy(rig);
  const destination = { concurrency: 1, batchSize: 5000, replicas: 0 };
  const scene = await itemsScene(rig, itemsSql(12_000), {}, { engineUrl: proxy.url, destination });
  proxy.inject(WRITES, (_, forward) => forward(), 1);
  const held = proxy.hold(holdRequest);
  const [run, twin] = await Promise.all([scene.start(), scene.start()]);
  expect(twin.id).toBe(run.id);
  await held.reached();
  await eventually(() => scene.targets(run)).toMatchObject([{ written: 5000, expected: 12_000 }]);
  const repair = await scene.start('repair');
  await eventually(
    async () => (await rig.store.pool.query("select from indexloom_queue.jobs where key like 'run:%'")).rowCount,
  ).toEqual(0);
  expect(await getRun(rig.store.db, repair.id)).toMatchObject({ status: 'queued' });
  await requestCancel(rig.store.db, repair.id);

  await requestCancel(rig.store.db, run.id);
  expect(await scene.finished(run)).toMatchObject({ status: 'cancelled' });
  await held.release();
  await resumeRun(rig.store.db, run.id);
  expect(await scene.finished(run)).toMatchObject({
    status: 'succeeded',
    targets: [{ read: 12_000, written: 12_000 }],
  });
  // Three ranges, of which the one that was cut off went twice.
  expect(proxy.seen.filter((request) => WRITES.test(request))).toHaveLength(4);
  expect(await scene.engine.indexes(scene.name)).toHaveLength(1);
  await worker.stop();
});

test('a load keeps to its limits on source connections and on the size of a second’s work', async () => {
  const worker = await rig.startWorker();
  const proxy = await engineProxy(rig);
  const scene = await itemsScene(
    rig,
    itemsSql(300),
    {},
    { engineUrl: proxy.url, maxSourceConnections: 1, maxDocumentsPerSecond: 100 },
  );
  const connections: unknown[] = [];
  proxy.inject(WRITES, async (_, forward) => {
    connections.push(
      ...(await scene.query(
        "select count(*)::int from pg_stat_activity where datname = current_database() and application_name like 'indexloom run%'",
      )),
    );
    return forward();
  });
  expect(await scene.run()).toMatchObject({ status: 'succeeded', targets: [{ written: 300 }] });
  expect(connections).toEqual([{ count: 1 }, { count: 1 }, { count: 1 }]);
  await worker.stop();
});
