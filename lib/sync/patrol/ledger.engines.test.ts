import { eq } from 'drizzle-orm';
import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import { dropReply, refuse } from '@/lib/destinations/testing/faults';
import { sweepLedger } from '@/lib/store/generations/ledger';
import { pauseRun, requestRebuild, resumeRun, unpauseRun } from '@/lib/store/runs/control';
import { generations, ledger, ranges } from '@/lib/store/schema/generations';
import { expectIndexed, PROMPT } from '../testing/books';
import { eventually } from '../testing/eventually';
import { ALL_ITEMS, ID, itemsScene, itemsSql } from '../testing/items';
import { endUnsureTime } from '../testing/late-writes';
import { engineProxy } from '../testing/proxy';
import { createRig, EAGER_PATROL, useRig } from '../testing/rig';
import { expectSlotToCatchUp } from '../testing/slot';

const rig = useRig({ timings: { ...EAGER_PATROL, doubtsMs: [600_000] } });
const counts = async (scene, run) => (await scene.targets(run))[0];

describe.concurrent('the ledger', () => {
  test.each(STORING_ENGINES)('drops a change that leaves its document as it was, on %s', async (engine) => {
    const scene = await itemsScene(
      rig,
      `${itemsSql(20)} alter table items add seen int;`,
      {},
      { engine, destination: {} },
    );
    const run = await scene.live();
    await scene.query('update items set seen = 1');
    await eventually(() => counts(scene, run)).toMatchObject({ read: 40, written: 20, skipped: 20 });
    await eventually(() => scene.lastSample(run)).toMatchObject({ documents: 20, skipped: 20 });
  });

  test('is not believed after a write of unknown outcome, when the row goes back to what it holds', async () => {
    const proxy = await engineProxy(rig);
    const scene = await itemsScene(rig, itemsSql(1), {}, { engineUrl: proxy.url });
    const run = await scene.live();
    // 1. B reaches the engine, and no reply does. 2. The row goes back to A. 3. Any late write has had its time.
    const outage = proxy.inject(WRITES, dropReply);
    await scene.query("update items set name = 'B'");
    await expectIndexed(scene, ALL_ITEMS);
    await pauseRun(rig.store.db, run.id);
    await scene.until(run, (now) => now.status === 'paused');
    outage.remove();
    await scene.query("update items set name = 'item 1'");
    await expectSlotToCatchUp(scene);
    await rig.store.db.update(generations).set({ unsureUntil: null }).where(eq(generations.runId, run.id));
    await unpauseRun(rig.store.db, run.id);
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('is overruled by a repair', async () => {
    const scene = await itemsScene(rig, itemsSql(2));
    await scene.run();
    await scene.engine.call('PUT', `/${scene.index()}/_doc/1?refresh=true`, { id: 1, name: 'edited' });
    expect(await scene.run('repair')).toMatchObject({ targets: [{ stale: 1, written: 1 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('is read back from the engine for a generation of the released version, which has none, with no write', async () => {
    const scene = await itemsScene(
      rig,
      `${itemsSql(5)} alter table items add seen int;`,
      {},
      { engine: 'meilisearch', destination: {} },
    );
    const run = await scene.live();
    const [written, [{ id }]] = [await scene.ledger(), await scene.generations()];
    await rig.store.db.transaction(async (tx) => {
      await tx.delete(ledger).where(eq(ledger.generationId, id));
      await tx.update(generations).set({ ledgerStamp: null, keptSettings: null }).where(eq(generations.id, id));
    });
    await eventually(scene.generations).toMatchObject([{ id, comparison: { documents: 5, differed: 0 } }]);
    expect(await scene.ledger()).toEqual(written);
    await scene.query('update items set seen = 1');
    await eventually(() => counts(scene, run)).toMatchObject({ written: 5, skipped: 5 });
  });

  test('never has the patrol or a rebuild delete what others wrote to an index that it appends to', async () => {
    const scene = await itemsScene(
      rig,
      itemsSql(3),
      {},
      { destination: { ...PROMPT, dataMode: 'append' }, patrolSeconds: 1 },
    );
    const run = await scene.live();
    await scene.engine.call('PUT', `/${scene.index()}/_doc/77?refresh=true`, { id: 77, name: 'theirs' });
    await eventually(scene.generations).toMatchObject([{ strangers: 1, comparison: { differed: 0 } }]);
    await scene.query("truncate items; insert into items values (2, 'only')");
    await scene.engine.call('DELETE', `/${scene.index()}/_doc/2?refresh=true`).catch(() => undefined);
    await expectIndexed(scene, "select * from items union select 77, 'theirs' order by id");

    await requestRebuild(rig.store.db, run.id);
    await scene.following(run);
    await expectIndexed(scene, "select * from items union select 77, 'theirs' order by id");
  });

  test('gains the earlier version of a rejected document, which then goes with its row', async () => {
    const scene = await itemsScene(
      rig,
      `${itemsSql(2)} update items set name = '1';`,
      { fields: [ID, { name: 'name', type: 'integer' }] },
      { onError: 'skip' },
    );
    await scene.run('incremental');
    await scene.query("update items set name = 'many' where id = 2");
    await scene.run('incremental');
    const [{ id }] = await scene.generations();
    await rig.store.db.delete(ledger).where(eq(ledger.generationId, id));
    await scene.run('incremental');
    expect(await scene.ledger()).toEqual([
      { id: '1', hash: expect.any(String) },
      { id: '2', hash: null },
    ]);
    await scene.query('delete from items where id = 2');
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ deleted: 1 }] });
  });

  test('has no stray row after a range is loaded twice, nor after its generation is dropped', async () => {
    const proxy = await engineProxy(rig);
    const sql = `create table items (id int primary key, name text); insert into items select i, repeat('x', 30) from generate_series(1, 4) i;`;
    const scene = await itemsScene(rig, sql, {}, { engineUrl: proxy.url, destination: { ...PROMPT, maxRetries: 0 } });
    // 1. The range is written and recorded, and the load fails at its end. 2. A row goes. 3. The range is done again.
    const refusal = proxy.inject(/_refresh/, refuse(400));
    const failed = await scene.run();
    refusal.remove();
    const [first] = await scene.generations();
    expect([failed.status, await scene.ledger()]).toMatchObject(['failed', { length: 4 }]);
    await scene.query('delete from items where id = 2');
    await rig.store.db.update(ranges).set({ done: false, leasedUntil: null }).where(eq(ranges.generationId, first.id));
    await scene.finished(await resumeRun(rig.store.db, failed.id));
    expect((await scene.ledger()).map(({ id }) => id)).toEqual(['1', '3', '4']);
    await expectIndexed(scene, ALL_ITEMS);

    await endUnsureTime(rig, scene);
    await scene.run();
    await sweepLedger(rig.store.db);
    await eventually(() => rig.store.db.$count(ledger, eq(ledger.generationId, first.id))).toEqual(0);
    expect(await scene.ledger()).toHaveLength(3);
  });

  test('is not touched as a generation is dropped, so that a million rows hold nothing up', async () => {
    const scene = await itemsScene(rig, itemsSql(3));
    await scene.run();
    const [{ id }] = await scene.generations();
    await rig.store.db.transaction(async (tx) => {
      await tx.select().from(ledger).where(eq(ledger.generationId, id)).for('update');
      expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    });
  });

  test("is noticed to be behind the engine after the app's database is restored, with no live run to tell", async () => {
    const own = await createRig();
    rig.later(own.close);
    await own.startWorker();
    const scene = await itemsScene(own, itemsSql(3));
    await scene.run('incremental');
    // 1. A backup. 2. B is written. 3. The ledger is restored, to A. 4. The row goes back to A.
    await own.store.pool.query('create table backup as table indexloom.ledger');
    await scene.query("update items set name = 'B' where id = 1");
    await scene.run('incremental');
    await own.store.pool.query('truncate indexloom.ledger; insert into indexloom.ledger table backup');
    await scene.query("update items set name = 'item 1' where id = 1");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 1, skipped: 2 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });
});
