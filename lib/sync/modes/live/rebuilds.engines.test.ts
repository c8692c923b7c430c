import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { applyVersion, requestRebuild } from '@/lib/store/runs/control';
import { BOOKS, booksScene, expectIndexed, PROMPT } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql, NAME } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { useRig } from '@/lib/sync/testing/rig';

const rig = useRig();

describe.concurrent('what the log cannot express is noticed, and mended', () => {
  test('TRUNCATE of a child, and of the root with an insert in one transaction', async () => {
    const scene = await booksScene(rig);
    await scene.query("insert into books (id, title) select i, 'Many' from generate_series(4, 150) i");
    const run = await scene.live();
    await scene.query('truncate book_tags');
    await expectIndexed(scene);
    await scene.query("truncate books cascade; insert into books (id, title) values (9, 'Alone')");
    await eventually(() => scene.documents()).toEqual([
      { id: 9, title: 'Alone', author: null, chapters: [], tags: [] },
    ]);
    expect((await scene.log(run)).join()).toContain('book_tags was truncated');
  });

  test('the same in an index that is written in place', async () => {
    const scene = await itemsScene(rig, itemsSql(3), {}, { destination: { ...PROMPT, dataMode: 'append' } });
    await scene.live();
    await scene.query("truncate items; insert into items values (2, 'only')");
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('a row moves between partitions; a partition is attached, truncated and detached', async () => {
    const scene = await itemsScene(
      rig,
      `create table items (id int primary key, name text) partition by range (id);
       create table low partition of items for values from (0) to (10);
       create table middle partition of items for values from (10) to (20);
       create table high (name text, id int primary key);
       insert into items values (1, 'a'), (2, 'b'), (11, 'c'); insert into high values ('d', 21);`,
    );
    const run = await scene.live();
    for (const change of [
      'update items set id = 12 where id = 1',
      'alter table items attach partition high for values from (20) to (30)',
      "update items set name = 'e' where id = 21",
      'truncate low',
      'alter table items detach partition middle',
    ]) {
      await scene.following(run);
      await scene.query(change);
      await expectIndexed(scene, ALL_ITEMS);
    }
  });

  test.each([
    ['a rewritten column', 'alter table items alter id type bigint using id + 100', 'given another type'],
    ['a renamed enum label', "alter type mood rename value 'calm' to 'serene'", 'The label calm'],
    [
      'a table replaced by renaming',
      `create table fresh (like items including all); insert into fresh values (7, 'wild');
       alter table items rename to stale; alter table fresh rename to items`,
      'renamed, dropped or replaced',
    ],
  ])('%s', async (_, change, announcement) => {
    const scene = await itemsScene(
      rig,
      "create type mood as enum ('calm', 'wild'); create table items (id int primary key, name mood); insert into items values (1, 'calm');",
    );
    const run = await scene.live();
    await scene.query(change);
    await expectIndexed(scene, 'select id::int, name from items');
    expect((await scene.log(run)).join()).toContain(announcement);
    await scene.following(run);
    await scene.query("insert into items values (8, 'wild')");
    await expectIndexed(scene, 'select id::int, name from items order by id');
  });

  test('a renamed column halts its index and is named, while the other index goes on', async () => {
    const scene = await booksScene(rig, {
      indexes: [BOOKS, { name: 'authors', table: 'authors', fields: [ID, NAME] }],
    });
    const run = await scene.live();
    await scene.query('alter table notes rename body to words');
    const halted = await scene.until(
      run,
      (now) => now.status === 'degraded' && now.error?.code === 'mapping_does_not_fit',
    );
    expect(halted.error?.message).toContain('body');
    await scene.query("update authors set name = 'Renamed' where id = 1");
    await expectIndexed(scene, 'select * from authors order by id', 'authors');
    expect((await scene.targets(run)).map(({ entry, status }) => `${entry} ${status}`).sort()).toEqual([
      'authors running',
      'books halted',
    ]);

    await scene.query('alter table notes rename words to body');
    await scene.following(run);
    await expectIndexed(scene);
  });

  test.each(['opensearch', 'meilisearch'] as const)('an index that someone deletes from %s', async (engine) => {
    const scene = await itemsScene(rig, itemsSql(3), {}, { engine });
    const run = await scene.live();
    await scene.engine.dropAll(scene.name);
    await scene.query("update items set name = 'changed' where id = 1");
    await expectIndexed(scene, ALL_ITEMS);
    expect((await scene.log(run)).join()).toContain('deleted from the engine');
  });

  test.each([
    [
      'slot',
      'select pg_terminate_backend(active_pid, 5000), pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database()',
    ],
    ['publication', "do $$ begin execute (select 'drop publication ' || pubname from pg_publication); end $$"],
  ])('a dropped %s', async (what, drop) => {
    const scene = await itemsScene(rig, itemsSql(3));
    const run = await scene.live();
    // The worker may reconnect between the end of its connection and the drop.
    await eventually(() => scene.query(`${drop}; delete from items where id = 1`)).toEqual([]);
    await expectIndexed(scene, ALL_ITEMS);
    expect((await scene.log(run)).join()).toMatch(new RegExp(`${what}.* was dropped`));
    await scene.following(run);
    await scene.query('delete from items where id = 2');
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('a write that began while its table was not published, and commits once it is again', async () => {
    const scene = await itemsScene(rig, itemsSql(2));
    const run = await scene.live();
    const [{ pubname }] = await scene.query('select pubname from pg_publication');
    const open = new pg.Client(scene.database.url);
    await open.connect();
    await open.query(`begin; alter publication ${pubname} drop table items; commit;
                      begin; update items set name = 'late' where id = 1`);
    const isBlocked = (now) => now.error?.message.includes(`until session ${open.processID} of postgres`);
    await scene.until(run, isBlocked).finally(() => open.query('commit'));
    await open.end();
    await expectIndexed(scene, ALL_ITEMS);
    expect((await scene.log(run)).join()).toContain('Comparing the index with the source');
  });
});

describe.concurrent('a new mapping', () => {
  test('is built while the old index stays fresh, and then swapped in', async () => {
    const proxy = await engineProxy(rig);
    const scene = await itemsScene(rig, itemsSql(2), {}, { engineUrl: proxy.url });
    const run = await scene.live();
    const held = proxy.hold(holdRequest);
    await scene.save({ indexes: [{ ...ITEMS, fields: [ID, { ...NAME, transforms: ['uppercase'] }] }] });
    await applyVersion(rig.store.db, run.id);
    await held.reached();

    await scene.query("update items set name = 'fresh' where id = 1");
    await expectIndexed(scene, ALL_ITEMS);
    await held.release();
    await expectIndexed(scene, 'select id, upper(name) as name from items order by id');
    await scene.following(run);
    expect(await scene.generations()).toMatchObject([{ state: 'previous' }, { state: 'current' }]);
    expect(await scene.engine.indexes(scene.name)).toHaveLength(2);
  });

  test('that adds a table sees a transaction that was open on it, and the publication is kept in step', async () => {
    const scene = await itemsScene(
      rig,
      `${itemsSql(1)} create table extras (id int primary key, name text);`,
      {},
      { release: { keepPreviousHours: 0 } },
    );
    const run = await scene.live();
    const published = async () =>
      (await scene.query('select tablename from pg_publication_tables order by 1')).map((row) => row.tablename);
    const open = new pg.Client(scene.database.url);
    await open.connect();
    await open.query("begin; insert into extras values (1, 'late')");

    const extra = {
      name: 'extra',
      kind: 'value',
      table: 'extras',
      match: { id: 'id' },
      column: 'name',
      type: 'keyword',
    } as const;
    await scene.save({ indexes: [{ ...ITEMS, fields: [ID, extra] }] });
    await applyVersion(rig.store.db, run.id);
    const blocked = await scene.until(run, (now) => now.error).finally(() => open.query('commit'));
    expect(blocked.error!.message).toContain(`The load cannot begin until session ${open.processID} of postgres`);
    await open.end();
    await eventually(() => scene.documents()).toEqual([{ id: 1, extra: 'late' }]);
    expect(await published()).toEqual(['extras', 'items']);

    await scene.save({ indexes: [ITEMS] });
    await applyVersion(rig.store.db, run.id);
    await eventually(published).toEqual(['items']);
  });

  test('that would empty the index waits for consent, and a rebuild can be asked for', async () => {
    const scene = await itemsScene(rig, itemsSql(120));
    const run = await scene.live();
    await scene.save({ indexes: [{ ...ITEMS, filters: [{ column: 'id', op: 'lt', value: 3 }] }] });
    await applyVersion(rig.store.db, run.id);
    await eventually(scene.problems).toMatchObject([
      { name: 'release', message: expect.stringContaining('from 120 documents to 2') },
    ]);
    expect(await scene.engine.count(scene.index())).toBe(120);
    await applyVersion(rig.store.db, run.id, { allowShrink: true });
    await expectIndexed(scene, 'select * from items where id < 3 order by id');

    await scene.following(run);
    await scene.engine.call('DELETE', `/${scene.index()}/_doc/1?refresh=true`);
    await requestRebuild(rig.store.db, run.id, 'items');
    await expectIndexed(scene, 'select * from items where id < 3 order by id');
  });
});
