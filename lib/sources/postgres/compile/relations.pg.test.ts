import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import { toKey } from '@/lib/model/documents/document';
import type { Selection } from '@/lib/sources/feed';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create extension citext;
  create table books (id int primary key); insert into books values (1), (2);
  create table tags (id int primary key, label text, weight int); insert into tags values (1, 'b', 10), (2, 'a', 10);
  create table bare_links (book_id int, tag_id int);
  insert into bare_links values (1, 2), (1, 1), (1, 1), (1, null), (1, 99), (null, 1);
  create table numbered_links (id serial primary key, book_id int, tag_id int); create index on numbered_links (book_id);
  insert into numbered_links (book_id, tag_id) select * from bare_links;
  create table texts (book_id int, locale text, title text, extra json);
  insert into texts values (1, 'fr', 'z', '{}'), (1, 'd"e', 'y', '[]'), (1, 'fr', 'x', '1'), (1, null, 'w', null);
  create view titles as select book_id, title from texts;`);

const LABEL: Field = { name: 'label', type: 'keyword' };
const TEXTS = { table: 'texts', match: { id: 'book_id' } };
const TITLE: Field = { name: 'title', type: 'text' };

test.each(['bare_links', 'numbered_links'])('a row that %s links twice counts once', async (junction) => {
  const tags = { through: { table: junction, match: { id: 'book_id' } }, table: 'tags', match: { tag_id: 'id' } };
  const fields: Field[] = [
    { name: 'tags', kind: 'many_to_many', ...tags, fields: [LABEL] },
    { name: 'count', kind: 'count', ...tags },
    { name: 'sum', kind: 'sum', ...tags, column: 'weight' },
    { name: 'ids', kind: 'ids', ...tags, type: 'long' },
    { name: 'weights', kind: 'values', ...tags, column: 'weight', type: 'long' },
  ];
  expect(await db.documents({ table: 'books', fields })).toEqual([
    { tags: [{ label: 'b' }, { label: 'a' }], count: 2, sum: 20, ids: [1, 2], weights: [10, 10] },
    { tags: [], count: 0, sum: null, ids: [], weights: [] },
  ]);
});

test('keyBy takes the first row for each key, and leaves out a null key', async () => {
  const keyed = { kind: 'has_many', ...TEXTS, keyBy: 'locale', orderBy: [{ column: 'title' }], fields: [TITLE] };
  expect(await db.values('books', keyed)).toEqual([{ fr: { title: 'x' }, 'd"e': { title: 'y' } }, {}]);
});

test.each(['texts', 'titles'])(
  'the rows of %s, which has no primary key, are ordered by what is read',
  async (table) => {
    const many = { kind: 'has_many', ...TEXTS, table, limit: 3, fields: [TITLE] };
    expect(await db.values('books', many)).toEqual([[{ title: 'w' }, { title: 'x' }, { title: 'y' }], []]);
  },
);

test('a list too long to sort in memory keeps its order', async () => {
  await db.query(`create table pages (id int primary key, book_id int, words text);
    insert into pages select i, 1 + i % 2, repeat('x', 1500) from generate_series(1, 14000) i order by md5(i::text)`);

  const fields = [
    { name: 'id', type: 'long' },
    { name: 'words', type: 'text' },
  ];
  const lists = await db.values('books', { kind: 'has_many', table: 'pages', match: { id: 'book_id' }, fields });
  expect(lists[1].map(({ id }: { id: number }) => id)).toEqual(Array.from({ length: 7000 }, (_, at) => 2 * at + 1));
});

const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

// The first value of each side matches the other's, and the second matches nothing.
test.each<[string, string[], string, string[]]>([
  ['smallint', ['7', '8'], 'bigint', ['7', '9007199254740993']],
  ['numeric', ['7.0', '7.5'], 'int', ['7', '8']],
  ['text', ['7', '99999999999999999999'], 'int', ['7', '8']],
  ['text', [UUID, 'nope'], 'uuid', [UUID, UUID.replace('a', 'b')]],
  ['varchar(9) collate "C"', ['a', 'B'], 'text collate "und-x-icu"', ['a', 'b']],
  ['citext', ['Bob', 'x'], 'citext', ['bOB', 'y']],
  ['char(4)', ['ab', 'x'], 'text', ['ab', 'y']],
  ['date', ['2024-01-01', '2024-01-02'], 'timestamptz', ['2024-01-01 00:00Z', '2024-01-02 01:00Z']],
  ['jsonb', ['7', '"x"'], 'int', ['7', '8']],
])('%s %j joins to %s, both ways', async (nearType, nearValues, farType, farValues) => {
  const tables = [await db.tableOf(nearType, nearValues), await db.tableOf(`${farType} unique`, farValues)];
  for (const [table, other] of [tables, tables.toReversed()] as [string, string][]) {
    const relation = { table: other, match: { v: 'v' } };
    const fields: Field[] = [
      { name: 'ids', kind: 'ids', ...relation, type: 'long' },
      { name: 'any', kind: 'exists', ...relation },
    ];
    for (const selection of [{}, { keys: [toKey(['1']), toKey(['2'])] }] as Selection[]) {
      const built = await db.build({ table, fields }, {}, selection);
      expect(built.map(({ json }) => json)).toEqual(['{"ids":[1],"any":true}', '{"ids":[],"any":false}']);
    }
  }
});
