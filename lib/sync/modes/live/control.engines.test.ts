import { describe, expect, test } from 'vitest';
import { dropRequest, holdReply } from '@/lib/destinations/testing/faults';
import { startTcpProxy } from '@/lib/local/testing';
import { stopLive } from '@/lib/services/live/stop-live';
import { getRun, pauseRun, unpauseRun } from '@/lib/store/runs/control';
import { expectIndexed } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, ID, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { createRig, TEST_LEASE_MS, useRig } from '@/lib/sync/testing/rig';
import { expectSlotToCatchUp } from '@/lib/sync/testing/slot';

const rig = useRig({ env: { INDEXLOOM_LEASE_MS: String(2 * TEST_LEASE_MS) } });

describe.concurrent('the source holds no WAL', () => {
  test('while the mapped tables are quiet and others are busy', async () => {
    const scene = await itemsScene(rig, `${itemsSql(1)} create table noise (n int);`);
    await scene.live();
    await scene.query('insert into noise select generate_series(1, 5000)');
    await expectSlotToCatchUp(scene);
  });

  test('while the destination is down: the backlog shows, and drains afterwards', async () => {
    const proxy = await engineProxy(rig);
    const scene = await itemsScene(rig, itemsSql(5), {}, { engineUrl: proxy.url });
    const run = await scene.live();
    const outage = proxy.inject(/./, dropRequest);
    await scene.query("update items set name = 'changed' where id <= 4");
    await scene.until(run, (now) => now.status === 'degraded');
    await expectSlotToCatchUp(scene);
    await eventually(() => scene.lastSample(run)).toMatchObject({ backlog: 4 });
    expect((await scene.lastSample(run))?.lagMs).toBeGreaterThan(0);

    outage.remove();
    await expectIndexed(scene, ALL_ITEMS);
    await scene.following(run);
    await eventually(() => scene.lastSample(run)).toMatchObject({ backlog: 0, lagMs: 0 });
  });

  test('while the run is paused', async () => {
    const scene = await itemsScene(rig, itemsSql(2));
    const run = await scene.live();
    await pauseRun(rig.store.db, run.id);
    await scene.until(run, (now) => now.status === 'paused');
    await scene.query('delete from items where id = 1');
    await expectSlotToCatchUp(scene);
    await eventually(() => scene.lastSample(run)).toMatchObject({ backlog: 1 });
    expect(await scene.documents()).toHaveLength(2);
    await unpauseRun(rig.store.db, run.id);
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('while a rejected document stops delivery, which goes on once the row is corrected', async () => {
    const scene = await itemsScene(rig, `${itemsSql(2)} update items set name = '1';`, {
      fields: [ID, { name: 'name', type: 'integer' }],
    });
    const run = await scene.live();
    await scene.query("update items set name = 'no number' where id = 1");
    expect(await scene.until(run, (now) => now.status === 'degraded')).toMatchObject({
      error: { code: 'document_rejected' },
    });
    await scene.query("update items set name = '22' where id = 2");
    await expectSlotToCatchUp(scene);
    await eventually(() => scene.lastSample(run)).toMatchObject({ backlog: 2 });
    expect(await scene.rejections()).toMatchObject([{ key: '["1"]', earlierVersionStays: true }]);
    expect((await scene.log(run)).join()).not.toContain('no number');

    await scene.query("update items set name = '11' where id = 1");
    await expectIndexed(scene, 'select id, name::int from items order by id');
    await scene.following(run);
    expect(await scene.rejections()).toEqual([]);
  });

  test('once the run is stopped, and a full run is refused until then', async () => {
    const scene = await itemsScene(rig, itemsSql(2));
    const run = await scene.live();
    await expect(scene.start('full')).rejects.toMatchObject({ code: 'conflict' });
    expect((await scene.start('live')).id).toBe(run.id);
    await stopLive(rig.store, scene.pipelineId);
    expect(await getRun(rig.store.db, run.id)).toMatchObject({ status: 'stopped' });
    expect(
      await scene.query(
        'select slot_name from pg_replication_slots where database = current_database() union select pubname from pg_publication',
      ),
    ).toEqual([]);
    expect(await scene.documents()).toHaveLength(2);
  });

  test('once a run with no worker is stopped during its load, which also leaves no staging index', async () => {
    const own = await createRig();
    rig.later(own.close);
    const proxy = await engineProxy(own);
    const scene = await itemsScene(own, itemsSql(2), {}, { engineUrl: proxy.url });
    const held = proxy.hold(holdReply);
    const worker = await own.startWorker();
    await scene.start('live');
    await held.reached();
    await Promise.all([worker.stop(), held.release()]);
    expect(await scene.engine.indexes(scene.name)).toHaveLength(1);

    await stopLive(own.store, scene.pipelineId);
    expect(await scene.engine.indexes(scene.name)).toEqual([]);
    expect(await scene.query('select from pg_replication_slots where database = current_database()')).toEqual([]);
  });

  test('after a first load that cannot succeed', async () => {
    const scene = await itemsScene(rig, itemsSql(2), {}, { destination: { schemaMode: 'must_exist' } });
    expect(await scene.run('live')).toMatchObject({ status: 'failed', error: { code: 'index_missing' } });
    expect(await scene.query('select from pg_replication_slots where database = current_database()')).toEqual([]);
  });
});

test.concurrent('a frozen replication socket is given up, and the changes arrive over a new one', async () => {
  let proxy!: Awaited<ReturnType<typeof startTcpProxy>>;
  const source = async (url: string) => ({ type: 'postgres' as const, url: (proxy = await startTcpProxy(url)).url });
  const scene = await itemsScene(rig, itemsSql(2), {}, { source });
  rig.later(proxy.stop);
  const run = await scene.live();
  proxy.set('stalled');
  await scene.query('delete from items where id = 1');
  await scene.until(run, async () => (await scene.log(run)).join().includes('fallen silent'));
  proxy.set('open');
  await expectIndexed(scene, ALL_ITEMS);
  await scene.following(run);
});
