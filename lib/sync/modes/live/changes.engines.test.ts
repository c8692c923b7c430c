import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { booksScene, expectIndexed, FOLLOWABLE_BOOKS_SQL } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ID, itemsScene, NAME } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { useRig } from '@/lib/sync/testing/rig';

const rig = useRig();

describe.concurrent('a change rebuilds the documents that it affects', () => {
  test('moves, deletes, cascades, key updates, filters, limits and soft deletion, with no rebuild', async () => {
    const scene = await booksScene(rig);
    const run = await scene.live();
    await expectIndexed(scene);
    for (const change of [
      'update chapters set book_id = 3 where id = 2',
      'update notes set chapter_id = 3 where id = 1',
      'delete from notes where id = 2',
      'delete from book_tags where book_id = 3 and tag_id = 2',
      "update tags set label = 'outdoors' where id = 1",
      'delete from authors where id = 2',
      'update books set id = 30 where id = 3',
      "insert into chapters (id, book_id, title) values (10, 1, 'a'), (11, 1, 'b'), (12, 1, 'beyond the limit')",
      'delete from chapters where id = 1',
      "update books set title = 'Hidden' where id = 1",
      "update books set title = 'Shown' where id = 1",
      'update books set deleted_at = now() where id = 30',
      'update books set deleted_at = null where id = 30',
      'delete from books where id = 2',
    ]) {
      await scene.query(change);
      await expectIndexed(scene);
    }
    expect((await scene.log(run)).join()).not.toContain('rebuilt');
  });

  test('and no others', async () => {
    const scene = await booksScene(rig);
    const run = await scene.live();
    await scene.query("update notes set body = 'icy' where id = 1");
    await expectIndexed(scene);
    await eventually(() => scene.targets(run)).toMatchObject([{ read: 4, written: 4, deleted: 0 }]);
  });

  test.each(STORING_ENGINES)('on %s, under names that need quoting', async (engine) => {
    const scene = await rig.scene({
      engine,
      sql: `create schema "My-App";
        create table "My-App"."Order" ("Id" text primary key, "a""b" text);
        create table "My-App"."100% li.nes" ("größe" int primary key, "select" text);
        alter table "My-App"."100% li.nes" replica identity full;
        insert into "My-App"."Order" values ('*', 'star'), ('a/b c', 'slash'), ('', 'empty');`,
      indexes: [
        {
          name: 'orders',
          schema: 'My-App',
          table: 'Order',
          fields: [
            { name: 'word', column: 'a"b', type: 'keyword' },
            { name: 'lines', kind: 'count', schema: 'My-App', table: '100% li.nes', match: { Id: 'select' } },
          ],
        },
      ],
    });
    await scene.live();
    await scene.query(
      `delete from "My-App"."Order" where "Id" in ('*', ''); insert into "My-App"."100% li.nes" values (1, 'a/b c')`,
    );
    await eventually(() => scene.documents()).toMatchObject([{ word: 'slash', lines: 1 }]);
  });

  test('through a join with no foreign key, on a column that is no key, and through a filter on another table', async () => {
    const scene = await itemsScene(
      rig,
      `create table items (id int primary key, code varchar(9));
       create table prices (id int primary key, code text, amount int);
       create table stock (id int primary key, item text);
       alter table prices replica identity full; alter table stock replica identity full;
       insert into items values (1, 'a'), (2, 'a'), (3, 'b'); insert into prices values (1, 'a', 5);
       insert into stock values (1, '1'), (2, '2');`,
      {
        filters: [{ exists: { table: 'stock', match: { id: 'item' } } }],
        fields: [
          ID,
          { name: 'total', kind: 'sum', table: 'prices', match: { code: 'code' }, column: 'amount', type: 'long' },
        ],
      },
    );
    await scene.live();
    await scene.query("update prices set code = 'b'; update stock set item = '3' where id = 2");
    await eventually(() => scene.documents()).toEqual([
      { id: 1, total: null },
      { id: 3, total: 5 },
    ]);
  });

  test('a TOASTed value that an update leaves alone stays', async () => {
    const scene = await itemsScene(
      rig,
      `create table items (id int primary key, name text, body text);
       insert into items select 1, 'old', string_agg(md5(i::text), ' ') from generate_series(1, 3200) i;`,
      { fields: [ID, NAME, { name: 'body', type: 'text' }] },
    );
    await scene.live();
    await scene.query("update items set name = 'new'");
    await expectIndexed(scene, 'select * from items');
  });

  test('a generated column follows its input, and a citext key that changes case leaves one document', async () => {
    const scene = await itemsScene(
      rig,
      `create extension citext;
       create table items (id citext primary key, price int, doubled int generated always as (price * 2) stored);
       alter table items replica identity full; insert into items values ('Bob', 1);`,
      {
        fields: [
          { name: 'id', type: 'keyword' },
          { name: 'doubled', type: 'integer' },
        ],
      },
    );
    await scene.live();
    await scene.query('update items set price = 4');
    await eventually(() => scene.documents()).toEqual([{ id: 'Bob', doubled: 8 }]);
    await scene.query("update items set id = 'bob'");
    await eventually(() => scene.documents()).toEqual([{ id: 'bob', doubled: 8 }]);
  });

  test('keys keep their microseconds and digits, whatever the time zone of the database', async () => {
    const scene = await itemsScene(
      rig,
      `do $$ begin execute format('alter database %I set timezone = ''Asia/Kolkata''', current_database()); end $$;
       create table items (at timestamptz, big bigint, flag boolean, name text, ratio float8, primary key (at, big, flag));
       insert into items values ('2024-01-01 00:00:00.000001Z', 9007199254740992, true, 'a', 1),
         ('2024-01-01 00:00:00.000001Z', 9007199254740993, true, 'b', 1), ('2024-01-01 00:00:00.000002Z', 1, false, 'c', 1);`,
      { fields: [NAME, { name: 'ratio', type: 'double' }] },
    );
    await scene.live();
    await scene.query("delete from items where name in ('a', 'c'); update items set ratio = 'NaN'");
    await eventually(() => scene.documents()).toEqual([{ name: 'b', ratio: null }]);
  });

  test('an unmapped column causes no writes, and a new one never reaches the index', async () => {
    const scene = await booksScene(rig, { sql: `${FOLLOWABLE_BOOKS_SQL} alter table books replica identity full;` });
    const run = await scene.live();
    await scene.query(
      'do $$ begin for i in 1..1000 loop update books set views = i where id = 1; commit; end loop; end $$',
    );
    await scene.query("alter table books add secret text default 'hush'");
    await scene.query("update books set title = 'Comets', secret = 'psst' where id = 3");
    await expectIndexed(scene);
    await eventually(() => scene.targets(run)).toMatchObject([{ written: 4 }]);
  });

  test('a rename that touches many documents, and a transaction of many rows, arrive whole', async () => {
    const scene = await booksScene(rig, { destination: { replicas: 0 } });
    await scene.live();
    const count = async (name: string) =>
      (await scene.engine.call<{ count: number }>('GET', `/${scene.index()}/_count?q=author.name:${name}`)).count;
    await scene.query(
      "insert into books (id, author_id, title) select i, 2, 'Volume' from generate_series(4, 25002) i",
    );
    await eventually(() => count('Second')).toEqual(25_000);
    await scene.query("update authors set name = 'Renamed' where id = 2");
    await eventually(() => count('Renamed')).toEqual(25_000);
  }, 180_000);
});

describe.concurrent('the newest change wins', () => {
  test('over a load batch that is in flight', async () => {
    const proxy = await engineProxy(rig);
    const held = proxy.hold(holdRequest);
    const scene = await booksScene(rig, { engineUrl: proxy.url });

    // 1. The load has read its rows, and its request is held. 2. The rows change. 3. The old documents land.
    const run = await scene.start('live');
    await held.reached();
    await scene.query("update books set title = 'Newer' where id = 1; delete from books where id = 2");
    await eventually(async () => (await scene.lastSample(run))?.backlog).toEqual(2);
    await held.release();

    await scene.following(run);
    await expectIndexed(scene);
  });
});
