import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { collect, useDatabase } from '../testing/use-database';
import { cutRanges } from './cut-ranges';

const db = useDatabase(`
  create table books (id int primary key, title text);
  insert into books values (1, 'a'), (2, 'b'), (3, 'c');
  create view shelf as select * from books;
  create materialized view snapshot as select * from books;
  create materialized view unfilled as select * from books with no data;
  create table parted (id int primary key, title text) partition by range (id);
  create table low partition of parted for values from (1) to (2);
  create table high partition of parted default;
  insert into parted select * from books;
  create table family (id int primary key, title text);
  create table offspring (extra int) inherits (family);
  insert into family values (1, 'a'); insert into offspring values (2, 'b'), (3, 'c');
  create table log (line text); insert into log values ('same'), ('same'), (null);
  create table nothing (id int primary key);
  create table mirror (id int primary key, name text, secret text, lat real, lon real, gone int, price numeric);
  alter table mirror drop gone;
  insert into mirror values (1, 'n', 's', 1, 2, 3.50);`);

async function load(entry: IndexEntry) {
  const bound = await db.bind({ allColumns: true, ...entry });
  const { ranges, expected } = await cutRanges(db.source, bound, PLAIN_ENCODING, { pageSize: 2 });
  const built = await Promise.all(ranges.map((range) => collect(db.source, bound, PLAIN_ENCODING, range)));
  return { ranges: ranges.length, expected, documents: built.flat().map(({ id, json }) => `${id} ${json}`) };
}

test.each<IndexEntry>([
  { table: 'shelf', key: ['id'] },
  { table: 'snapshot', key: ['id'] },
  { table: 'parted' },
  { table: 'family' },
])('$table loads in ranges', async (entry) => {
  expect(await load(entry)).toEqual({
    ranges: 2,
    expected: 3,
    documents: ['1 {"id":1,"title":"a"}', '2 {"id":2,"title":"b"}', '3 {"id":3,"title":"c"}'],
  });
});

test('a table with no key is one range that keeps its repeated rows, and the check says what it cannot do', async () => {
  const documents = [' {"line":"same"}', ' {"line":"same"}', ' {"line":null}'];
  expect(await load({ table: 'log' })).toEqual({ ranges: 1, expected: 3, documents });
  expect(await db.check({ table: 'log', allColumns: true })).toMatchObject([
    {
      code: 'no_key',
      message: expect.stringContaining('takes only full runs'),
      remedy: expect.stringContaining('"key"'),
    },
  ]);
  expect(await db.check({ table: 'log', key: [], allColumns: true })).toEqual([]);
  expect((await load({ table: 'books', key: [] })).ranges).toBe(1);
});

test('an empty table is one range with nothing in it', async () => {
  expect(await load({ table: 'nothing' })).toEqual({ ranges: 1, expected: 0, documents: [] });
});

test('a materialized view that was never refreshed says so', async () => {
  expect(await db.check({ table: 'unfilled', key: ['id'], allColumns: true })).toContainEqual(
    expect.objectContaining({ code: 'query_refused', remedy: expect.stringContaining('REFRESH') }),
  );
});

test('allColumns adds what is neither mapped nor excluded, and a new column at the next binding', async () => {
  const entry: IndexEntry = {
    table: 'mirror',
    allColumns: true,
    exclude: ['secret'],
    fields: [
      { name: 'label', column: 'name', type: 'keyword' },
      { name: 'at', kind: 'object', fields: [{ name: 'point', kind: 'geo', lat: 'lat', lon: 'lon' }] },
    ],
  };
  const mirrored = '{"label":"n","at":{"point":{"lat":1,"lon":2}},"id":1,"price":3.50';
  expect(await db.build(entry)).toMatchObject([{ json: `${mirrored}}` }]);
  await db.query('alter table mirror add fresh boolean default true');
  expect(await db.build(entry)).toMatchObject([{ json: `${mirrored},"fresh":true}` }]);
});
