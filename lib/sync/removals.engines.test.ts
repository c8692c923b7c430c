import { describe, expect, test } from 'vitest';
import { createTestDatabase, uniqueName } from '@/lib/local/testing/test-database';
import { testServers } from '@/lib/local/testing/test-servers';
import { withClient } from '@/lib/local/with-client';
import { generationsOfRun } from '@/lib/store/generations/generations';
import { applyVersion, pauseRun, resumeRun, unpauseRun } from '@/lib/store/runs/control';
import { expectIndexed, PROMPT } from './testing/books';
import { eventually } from './testing/eventually';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql } from './testing/items';
import { useRig } from './testing/rig';
import type { SceneOptions } from './testing/scene';
import { expectSlotToCatchUp } from './testing/slot';

const rig = useRig();

async function emptyCopy(sql = itemsSql(0)) {
  const copy = await createTestDatabase(sql);
  rig.later(copy.drop);
  return copy;
}

const NOTHING = { ...ITEMS, filters: [{ column: 'id', op: 'lt' as const, value: 0 }] };
const shrink = { status: 'failed', error: { code: 'shrink' } };

describe.concurrent('a loss that the log did not show is held back', () => {
  test('in a repair, as in the full run before it, until it is allowed', async () => {
    const scene = await itemsScene(rig, itemsSql(600));
    await scene.run();
    await scene.query('delete from items');
    expect(await scene.run()).toMatchObject(shrink);
    const repair = await scene.run('repair');
    expect(repair).toMatchObject(shrink);
    expect(repair.error!.message).toContain('from 600 documents to 0');
    expect(repair.error!.remedy).toContain('--allow-shrink');
    expect(await scene.engine.count(scene.index())).toBe(600);
    expect(await scene.run('repair', { allowShrink: true })).toMatchObject({ targets: [{ deleted: 600 }] });
  });

  test('in an incremental run, whose keys no retry of rejections then delivers', async () => {
    const sql = `${itemsSql(200)} alter table items add gone boolean, add at timestamptz default '2020-01-01';`;
    const scene = await itemsScene(rig, sql, { cursor: 'at', softDelete: { column: 'gone' } });
    await scene.run('incremental');
    await scene.query('update items set gone = id > 20, at = now()');
    const held = await scene.run('incremental');
    expect(held.error?.message).toContain('from 200 documents to 20');
    expect(await scene.run('repair', { rejectedOnly: true })).toMatchObject(shrink);
    expect(await scene.engine.count(scene.index())).toBe(200);
    await resumeRun(rig.store.db, held.id, { allowShrink: true });
    expect(await scene.finished(held)).toMatchObject({ status: 'succeeded', targets: [{ deleted: 180 }] });
  });

  test('before a load clears the index', async () => {
    const scene = await itemsScene(rig, itemsSql(100), {}, { destination: { ...PROMPT, dataMode: 'clear' } });
    await scene.run();
    await scene.query('delete from items where id > 1');
    expect(await scene.run()).toMatchObject(shrink);
    expect(await scene.engine.count(scene.index())).toBe(100);
  });

  test('in a small index only when it would be emptied by another mapping or source', async () => {
    const scene = await itemsScene(rig, itemsSql(99));
    await scene.run();
    await scene.save({ indexes: [NOTHING] });
    expect(await scene.run()).toMatchObject({ status: 'held' });
    await scene.save({ indexes: [ITEMS] });
    await scene.pointAt((await emptyCopy()).url);
    expect(await scene.run()).toMatchObject(shrink);
    expect(await scene.run('repair')).toMatchObject(shrink);
    expect(await scene.engine.count(scene.index())).toBe(99);

    await scene.pointAt(scene.database.url);
    await scene.query('delete from items');
    expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    expect(await scene.documents()).toEqual([]);
  });

  test.each(['swap', 'append'] as const)(
    'when live sync (%s) is pointed at an empty copy, from which it takes nothing',
    async (dataMode) => {
      const scene = await itemsScene(rig, itemsSql(1000), {}, { destination: { ...PROMPT, dataMode } });
      const run = await scene.live();
      const copy = await emptyCopy();
      await scene.pointAt(copy.url);
      await scene.until(run, (now) => now.error?.code === 'shrink');
      await copy.query("insert into items values (1, 'of the copy')");
      await expectSlotToCatchUp({ ...scene, query: copy.query });
      await expectIndexed(scene, ALL_ITEMS);
      expect(await scene.status()).toMatchObject({ health: 'failing' });
      expect(JSON.stringify(await scene.problems())).toContain('not the database that filled the index');
    },
  );

  test('when the table is replaced by an empty one, although the log shows a TRUNCATE of a related table', async () => {
    const parts = { name: 'parts', kind: 'count', table: 'parts', match: { id: 'id' } } as const;
    const scene = await itemsScene(rig, `${itemsSql(100)} create table parts (id int primary key);`, {
      fields: [ID, parts],
    });
    const run = await scene.live();
    await scene.query('truncate parts; alter table items rename to old; create table items (like old including all)');
    await expectSlotToCatchUp(scene);
    await scene.until(run, (now) => now.error?.code === 'shrink');
    expect(await generationsOfRun(rig.store.db, run.id)).toContainEqual(
      expect.objectContaining({ state: 'current', loss: null }),
    );
    expect(await scene.engine.count(scene.index())).toBe(100);
  });

  test('under live sync, where a consent covers one rebuild and no later one', async () => {
    const scene = await itemsScene(
      rig,
      `create table items (id int primary key, name text) partition by range (id);
       create table low partition of items for values from (0) to (11);
       create table middle partition of items for values from (11) to (201);
       create table high partition of items for values from (201) to (1001);
       insert into items select i, 'item' from generate_series(1, 1000) i;`,
    );
    const run = await scene.live();
    await scene.query('alter table items detach partition high');
    await scene.until(run, (now) => now.error?.code === 'shrink');
    await applyVersion(rig.store.db, run.id, { allowShrink: true });
    await expectIndexed(scene, ALL_ITEMS);
    await scene.following(run);
    await scene.query('alter table items detach partition middle');
    await scene.until(run, (now) => now.error?.code === 'shrink');
    expect(await scene.engine.count(scene.index())).toBe(200);
  });
});

describe.concurrent('deletes that the log shows are followed', () => {
  test('in bulk, with no flag', async () => {
    const scene = await itemsScene(rig, itemsSql(1000));
    await scene.live();
    await scene.query('delete from items');
    await eventually(() => scene.documents()).toEqual([]);
    expect(await scene.problems()).toEqual([]);
  });

  test('while a bad value halts delivery, which counts as one rejection', async () => {
    const sql =
      "create table items (id int primary key, name text); insert into items values (1, '1'), (2, '2'), (3, '3');";
    const scene = await itemsScene(rig, sql, { fields: [ID, { name: 'name', type: 'integer' }] });
    const run = await scene.live();
    await scene.query("update items set name = 'bad' where id = 1");
    await scene.until(run, (now) => now.error?.code === 'document_rejected');
    await scene.query("update items set name = '30' where id = 3; delete from items where id = 2");
    await eventually(() => scene.documents()).toEqual([
      { id: 1, name: 1 },
      { id: 3, name: 3 },
    ]);

    await scene.query("update items set name = '10' where id = 1");
    await eventually(() => scene.documents()).toEqual([
      { id: 1, name: 10 },
      { id: 3, name: 30 },
    ]);
    expect(await scene.targets(run)).toMatchObject([{ rejected: 1, deleted: 1 }]);
  });

  test('while a mapped column is missing, also after a restart', async () => {
    const scene = await itemsScene(rig, itemsSql(3));
    const run = await scene.live();
    await scene.query('alter table items rename name to title; delete from items where id = 1');
    await eventually(() => scene.documents()).toMatchObject([{ id: 2 }, { id: 3 }]);
    await pauseRun(rig.store.db, run.id);
    await scene.until(run, (now) => now.status === 'paused');
    await scene.query('delete from items where id = 2');
    await unpauseRun(rig.store.db, run.id);
    await eventually(() => scene.documents()).toEqual([{ id: 3, name: 'item 3' }]);
  });
});

describe.concurrent('row-level security', () => {
  const POLICY = 'alter table items enable row level security; create policy seen on items using (id <= 600);';

  function restricted(more: string, options?: Partial<SceneOptions>) {
    const username = uniqueName('reader');
    const sql = `${itemsSql(1000)} create role ${username} login replication password 'secret'; grant select on items to ${username}; ${more}`;
    rig.later(() => withClient(testServers().postgres.url, (client) => client.query(`alter role ${username} nologin`)));
    const source = (url: string) => ({ type: 'postgres' as const, url, user: username, password: 'secret' });
    return itemsScene(rig, sql, {}, { source, ...options });
  }

  test('fails a load, until the pipeline says that it means the policies', async () => {
    const scene = await restricted(POLICY);
    const { status, error } = await scene.run();
    expect(status).toBe('failed');
    expect(error!.message).toContain('items');
    expect(error!.remedy).toContain('rowSecurity: apply');
    await scene.save({ rowSecurity: 'apply' });
    expect(await scene.run()).toMatchObject({ status: 'succeeded', targets: [{ written: 600 }] });
  });

  test('that is enabled under live sync leaves the index as it is, and health says why', async () => {
    const scene = await restricted('');
    await scene.query(`create publication indexloom_${scene.name} for table items`);
    const run = await scene.live();
    await scene.query("alter table items enable row level security; update items set name = 'hidden'");
    await scene.until(run, (now) => now.status === 'degraded');
    await expectSlotToCatchUp(scene);
    await eventually(async () => /row-level security/i.test(JSON.stringify(await scene.problems()))).toEqual(true);
    expect(await scene.engine.count(scene.index())).toBe(1000);
  });

  test('under `apply` follows a change of policy', async () => {
    const scene = await restricted(POLICY, { rowSecurity: 'apply' });
    await scene.query(`create publication indexloom_${scene.name} for table items`);
    await scene.live();
    await scene.query('alter policy seen on items using (id <= 500)');
    await expectIndexed(scene, 'select * from items where id <= 500 order by id');
  });
});
