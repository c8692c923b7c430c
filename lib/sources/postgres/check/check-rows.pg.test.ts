import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { checkRows } from '@/lib/sources/inspect/check-rows';
import { feedOf } from '../postgres-source';
import { SPARSE, useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create table books (id int primary key, title text, pages text);
  insert into books select i, case when i % 4 = 0 then null when i % 10 = 1 then '' else 'title' end,
    case when i % 10 = 0 then 'many' else '1' end from generate_series(1, 1500) i;
  update books set title = repeat('x', 5000) where id = 777;
  update books set title = repeat('x', 9000) where id = 1001;
  create table notes (id int primary key, book_id int, body text);
  insert into notes values (1, 1, 'a'), (2, 1, null), (3, 2, 'b'), (4, 1200, 'beyond');`);

const BOOKS: IndexEntry = {
  table: 'books',
  fields: [
    { name: 'title', type: 'text' },
    { name: 'pages', type: 'integer' },
    {
      name: 'notes',
      kind: 'has_many',
      table: 'notes',
      match: { id: 'book_id' },
      fields: [{ name: 'body', type: 'text' }],
    },
  ],
};

test.each([PLAIN_ENCODING, SPARSE])(
  'the first 1,000 rows give null rates, the largest document and the rejections',
  async (encoding) => {
    const check = await checkRows(feedOf(db.source, await db.bind(BOOKS)), encoding);
    expect(check).toMatchObject({
      documents: 1000,
      largest: { key: '["777"]', bytes: 5000 + '{"title":"","pages":1,"notes":[]}'.length },
      rejected: 100,
      fields: [
        { field: 'title', path: ['fields', 0], values: 1000, nulls: 250, empty: 100 },
        { field: 'pages', values: 1000, nulls: 0 },
        { field: 'notes', values: 1000, nulls: 0, empty: 998 },
        { field: 'notes.body', path: ['fields', 2, 'fields', 0], values: 3, nulls: 1, empty: 0 },
      ],
    });
    expect(check.rejections).toHaveLength(50);
    expect(check.rejections[0]).toEqual({
      key: '["10"]',
      code: 'cast_failed',
      field: 'pages',
      reason: '"pages" holds "many", which is not an integer.',
    });
  },
);

test('it counts documents, and not rows that the filters leave out, with a key or without', async () => {
  const entry: IndexEntry = {
    table: 'books',
    filters: [{ raw: 'id % 2 = 1' }],
    fields: [{ name: 'pages', type: 'text' }],
  };
  for (const key of [undefined, []]) {
    const check = await checkRows(feedOf(db.source, await db.bind({ ...entry, key })), PLAIN_ENCODING);
    expect(check).toMatchObject({ documents: 750, averageBytes: '{"pages":"1"}'.length, rejected: 0 });
  }
});
