import pg from 'pg';
import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { toKey } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import type { Database } from '../connection/database';
import { beginReadOnly } from '../connection/settings';
import { feedOf } from '../postgres-source';
import { useDatabase } from '../testing/use-database';
import { explainEntry } from './explain-entry';

const db = useDatabase(`
  create table books (id int primary key, title text, price int, deleted_at date);
  insert into books values (1, 'a', 5, null), (2, 'b', 0, null), (3, 'c', 5, '2024-01-01'), (4, null, 5, null), (5, 'e', 5, null);
  create table orders (id int primary key, buyer_id int) with (autovacuum_enabled = off);
  create table buyers (id int primary key) with (autovacuum_enabled = off);
  create table lines (id int primary key, order_id int) with (autovacuum_enabled = off);
  insert into orders select i, i from generate_series(1, 20000) i;
  insert into buyers select id from orders;
  insert into lines select i, 1 + i % 20000 from generate_series(1, 40000) i;
  create index on lines (order_id);
  create view order_view as select * from orders;`);

const ID: Field = { name: 'id', type: 'long' };
const BOOKS: IndexEntry = {
  table: 'books',
  filters: [{ raw: 'id > 0' }, { column: 'price', op: 'gt', value: 0 }],
  softDelete: { column: 'deleted_at' },
  fields: [{ name: 'title', type: 'text', required: true }],
};
const LINES = { table: 'lines', match: { id: 'order_id' } };
const ORDERS: IndexEntry = {
  table: 'orders',
  filters: [{ exists: LINES }],
  fields: [
    { name: 'buyer', kind: 'belongs_to', table: 'buyers', match: { buyer_id: 'id' }, fields: [ID] },
    { name: 'lines', kind: 'has_many', ...LINES, fields: [ID] },
    { name: 'last', kind: 'has_one', ...LINES, orderBy: [{ column: 'id', direction: 'desc' }], fields: [ID] },
    { name: 'buyers', kind: 'count', through: LINES, table: 'buyers', match: { order_id: 'id' } },
  ],
};

const preview = async (entry: IndexEntry, key?: string, limit?: number) =>
  previewDocuments(feedOf(db.source, await db.bind(entry)), PLAIN_ENCODING, { key: key && toKey([key]), limit });

test('stepping passes over excluded rows, and shows a rejected document with its reason', async () => {
  expect(await preview(BOOKS)).toMatchObject({
    documents: [{ key: '["1"]', id: '1', json: '{"title":"a"}', bytes: 13, truncated: false }],
    previous: undefined,
    next: '["4"]',
  });
  expect(await preview(BOOKS, '4')).toMatchObject({
    documents: [{ json: '{"title":null}', rejection: { code: 'required_null', field: 'title' } }],
    previous: '["1"]',
    next: '["5"]',
  });
  expect(await preview(BOOKS, undefined, 9)).toMatchObject({
    documents: [{ id: '1' }, { id: '4' }, { id: '5' }],
    next: undefined,
  });
});

test.each([
  ['2', ['filters', 1], 'This row does not match the filter price > 0.'],
  ['3', ['softDelete'], 'This row is soft-deleted: "deleted_at" is set.'],
])('the excluded row %s says which rule keeps it out', async (key, path, message) => {
  const { documents, previous, next } = await preview(BOOKS, key);
  expect(documents).toEqual([{ key: toKey([key]), id: '', bytes: 0, truncated: false, excluded: { path, message } }]);
  expect([previous, next]).toEqual(['["1"]', '["4"]']);
});

test.each(['99', 'abc', "1'; --", '\0'])('the key %j has no row, and is no error', async (key) => {
  expect((await preview(BOOKS, key)).documents).toEqual([]);
});

test('where the next document is too far to find quickly, the next row is offered', async () => {
  const entry = { ...BOOKS, filters: [{ raw: 'case when id = 1 then true else pg_sleep(600) is null end' }] };
  expect(await preview(entry, '1')).toMatchObject({ documents: [{ id: '1' }], next: '["2"]' });
});

test('rows without a key are stepped through by position', async () => {
  expect(await preview({ ...BOOKS, key: [] }, '3')).toMatchObject({
    documents: [{ key: '["3"]', json: '{"title":"e"}' }],
    previous: '["2"]',
    next: undefined,
  });
});

test('a huge document is cut short as valid JSON, and keeps its whole size', async () => {
  const fields: Field[] = [ID, { name: 'body', kind: 'sql', sql: "repeat('😀', 500000)", type: 'text' }];
  const [document] = (await preview({ table: 'books', fields })).documents;
  expect(document).toMatchObject({ truncated: true, bytes: 2_000_000 + '{"id":1,"body":""}'.length });
  expect(JSON.parse(document!.json!)).toEqual({ id: 1, body: `${'😀'.repeat(32_764)}…` });
});

const ROWS_READ = `select sum(pg_stat_get_xact_tuples_returned(oid))::int as rows
  from pg_class where relnamespace = 'public'::regnamespace`;

/** The rows and index entries that a preview reads, as the server counts them. */
async function rowsRead(entry: IndexEntry, key?: string): Promise<number> {
  const bound = await db.bind(entry);
  const client = new pg.Client(db.database.url);
  await client.connect();
  // The counts hold within one transaction, so every query of the preview is made to run in the same one.
  await client.query(beginReadOnly(0, 'refuse'));
  const send = client.connection.query.bind(client.connection);
  client.connection.query = (text) => send(text.replace(/; rollback$/, ''));
  const source: Database = {
    ...db.source,
    read: (work) => work(client),
    begin: async () => ({ client, release() {} }),
  };
  try {
    const { documents } = await previewDocuments(feedOf(source, bound), PLAIN_ENCODING, { key: key && toKey([key]) });
    expect(JSON.parse(documents[0]!.json!)).toMatchObject({ lines: [{}, {}], buyers: 1 });
    return (await client.query(ROWS_READ)).rows[0].rows;
  } finally {
    await client.end();
  }
}

test('a preview on a big root reads only the rows that it shows, with statistics or without', async () => {
  for (const prepare of ['select', 'analyze']) {
    await db.query(prepare);
    const view = { ...ORDERS, table: 'order_view', key: ['id'] };
    for (const rows of [await rowsRead(ORDERS), await rowsRead(ORDERS, '15000'), await rowsRead(view, '15000')]) {
      expect(rows).toBeGreaterThan(5);
      expect(rows).toBeLessThan(40);
    }
  }
});

test('the SQL view shows the query of the first range, and its plan', async () => {
  const { sql, plan } = await explainEntry(db.source, await db.bind({ table: 'orders', fields: [ID] }), PLAIN_ENCODING);
  expect(await db.query(`select count(*)::int from (${sql}) documents`)).toEqual([{ count: 5000 }]);
  expect(plan).toContain('orders_pkey');
});
