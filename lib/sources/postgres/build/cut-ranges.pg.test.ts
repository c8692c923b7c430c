import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import type { KeyRange } from '@/lib/sources/feed';
import { collect, useDatabase } from '../testing/use-database';
import { compiledQuery } from './build-documents';
import { cutRanges } from './cut-ranges';

const db = useDatabase(`
  create schema hidden; create extension citext schema hidden;
  create type size as enum ('small', 'medium', 'large');
  create domain fit as size;
  create collation blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
  create table seats (seat int, label text, hall int, primary key (hall, seat));
  create table tickets (hall int, seat int, primary key (hall, seat));
  insert into seats select i, 'x', 1 + i / 60000 from generate_series(1, 60002) i;
  insert into tickets select hall, seat from seats;
  analyze seats, tickets;`);

async function pages(entry: IndexEntry, pageSize?: number) {
  const bound = await db.bind({ allColumns: true, ...entry });
  const { ranges } = await cutRanges(db.source, bound, PLAIN_ENCODING, { pageSize });
  return Promise.all(ranges.map((range) => collect(db.source, bound, PLAIN_ENCODING, range)));
}

async function planOf(entry: IndexEntry, range: KeyRange) {
  const sql = compiledQuery(await db.bind({ allColumns: true, ...entry }), PLAIN_ENCODING).sql(range);
  const text = `set local enable_seqscan = off; explain (analyze, buffers) ${sql}`;
  const results = await db.source.read((client) => client.query({ text, rowMode: 'array' }));
  return [results].flat().at(-1)!.rows.join('\n');
}

const uuid = (digit: string) => [8, 4, 4, 4, 12].map((length) => digit.repeat(length)).join('-');

// Each list is in the order of its type.
test.each<[string, string[]]>([
  ['uuid', ['0', '9', 'a', 'f'].map(uuid)],
  ['text collate "C"', [' ', 'B', "O'Neil", 'a', 'a\\', 'é']],
  ['text collate "und-x-icu"', ['_', 'a', 'A', 'b', 'é', 'Z']],
  ['varchar(9) collate blind', ['a', 'B', 'é', 'z']],
  ['hidden.citext', ['a', 'B', 'c']],
  ['char(3)', ['a', 'ab', 'abc']],
  ['size', ['small', 'medium', 'large']],
  ['fit', ['small', 'medium', 'large']],
  [
    'timestamptz',
    ['-infinity', '0044-03-15 00:00:00+00 BC', '2024-01-01 00:00:00.000001+00', '2024-01-01 00:00:00.000002+00'],
  ],
  ['bigint', ['-9223372036854775808', '-1', '0', '9007199254740992', '9007199254740993', '9223372036854775807']],
  ['numeric', ['-1.50', '0.000000000000000000001', '2', '10', 'NaN']],
  ['float8', ['0.3', '0.30000000000000004', 'Infinity']],
  ['bytea', ['\\x', '\\x00', '\\xff']],
])('a key of %s gives every row once, by its index, a row at a time', async (type, keys) => {
  const table = await db.tableOf(`${type} not null unique`, keys.toReversed());
  const entry = { table, key: ['v'] };
  const loaded = await pages(entry, 1);
  expect(loaded.map((page) => page.map(({ id }) => id))).toEqual([...keys.map((key) => [key]), []]);
  const plan = await planOf(entry, { after: loaded[0]![0]!.key, upTo: loaded[1]![0]!.key });
  expect(plan).toMatch(/Index Cond: .* > .* <= /);
});

test('a composite key is in the order of its constraint, and not of the columns', async () => {
  await db.query(
    `create table cells (x int, y int, primary key (y, x)); insert into cells values (1, 2), (2, 1), (1, 1), (0, 3)`,
  );
  const ids = async (key?: string[]) =>
    (await pages({ table: 'cells', key }, 1)).map((page) => page.map(({ id }) => id).join());
  expect(await ids()).toEqual(['1_1', '1_2', '2_1', '3_0', '']);
  expect(await ids(['x', 'y'])).toEqual(['0_3', '1_1', '1_2', '2_1', '']);
});

test('a range stops reading the index at its end, though the first column of the key stays the same', async () => {
  const sold = { name: 'sold', kind: 'count', table: 'tickets', match: { hall: 'hall', seat: 'seat' } } as const;
  const plan = await planOf({ table: 'seats', fields: [sold] }, { after: '["1","10"]', upTo: '["1","20"]' });
  const [, hit, read = 0] = /Buffers: shared(?: hit=(\d+))?(?: read=(\d+))?/.exec(plan)!;
  // Each index has over 150 pages.
  expect(Number(hit) + Number(read)).toBeLessThan(40);
});

test('the first and last ranges are open, so rows that arrive later are in one of them', async () => {
  const table = await db.tableOf('text', ['a', 'b', 'c']);
  const bound = await db.bind({ table, allColumns: true, filters: [{ column: 'v', op: 'neq', value: 'b' }] });
  expect(await cutRanges(db.source, bound, PLAIN_ENCODING, { pageSize: 2 })).toEqual({
    ranges: [{ upTo: '["2"]' }, { after: '["2"]' }],
    expected: 2,
  });
});

test('ranges are shorter where documents are large', async () => {
  await db.query(`create table tomes as select i as id, repeat('x', 1000000) as body from generate_series(1, 13) i;
    alter table tomes add primary key (id)`);
  expect((await pages({ table: 'tomes' })).map((page) => page.length)).toEqual([6, 6, 1]);
});

test('where no index serves the key, the table is read in a few ranges however long it is', async () => {
  await db.query('create table heap as select i as id from generate_series(1, 100000) i');
  const bound = await db.bind({ table: 'heap', key: ['id'], allColumns: true });
  expect((await cutRanges(db.source, bound, PLAIN_ENCODING)).ranges).toHaveLength(8);
});
