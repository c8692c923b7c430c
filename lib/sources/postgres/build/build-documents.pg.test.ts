import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { BuiltDocument } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { sourceAt, useDatabase } from '../testing/use-database';
import { buildDocuments } from './build-documents';

const db = useDatabase(`
  create table books (id int primary key, title text);
  insert into books values (1, 'a'), (2, null), (3, 'c');
  create table chapters (id int primary key, book_id int, pages text);
  insert into chapters values (1, 1, '10'), (2, 3, 'many'), (3, 99, '0');
  create table many as select i as id from generate_series(1, 1200) i;
  alter table many add primary key (id);`);

const ID: Field = { name: 'id', type: 'long' };
const chapters = (...fields: Field[]): Field => ({
  name: 'chapters',
  kind: 'has_many',
  table: 'chapters',
  match: { id: 'book_id' },
  fields,
});
const activity = "from pg_stat_activity where datname = current_database() and application_name = 'indexloom test'";

test('a null in a required field, or a failed cast at any depth, rejects that document alone', async () => {
  const fields: Field[] = [
    { name: 'title', type: 'text', required: true },
    chapters({ name: 'pages', type: 'integer' }),
  ];
  expect((await db.build({ table: 'books', fields })).map(({ json, rejection }) => json ?? rejection)).toEqual([
    '{"title":"a","chapters":[{"pages":10}]}',
    {
      key: '["2"]',
      id: '2',
      code: 'required_null',
      field: 'title',
      reason: '"title" is required, but is null.',
      document: '{"title":null,"chapters":[]}',
    },
    {
      key: '["3"]',
      id: '3',
      code: 'cast_failed',
      field: 'chapters.pages',
      reason: '"chapters.pages" holds "many", which is not an integer.',
      document: '{"title":"c","chapters":[{"pages":"many"}]}',
    },
  ]);
});

test('an error in SQL rejects the document and names the field, but not for a row that is part of none', async () => {
  const share: Field = { name: 'share', kind: 'sql', sql: '100 / pages::int', type: 'integer' };
  expect(await db.build({ table: 'books', fields: [ID, chapters(ID, share)] })).toMatchObject([
    { json: '{"id":1,"chapters":[{"id":1,"share":10}]}' },
    { json: '{"id":2,"chapters":[]}' },
    {
      id: '3',
      rejection: {
        code: 'value_error',
        field: 'chapters.share',
        reason: '"chapters.share" cannot be built: invalid input syntax for type integer: "many"',
      },
    },
  ]);
});

test('after errors in a filter, every other document of a long range still comes once, in order', async () => {
  const built = await db.build({ table: 'many', filters: [{ raw: '1 / (id % 1100 - 7) is not null' }], fields: [ID] });
  expect(built.map(({ id }) => Number(id))).toEqual(range(1, 1201));
  expect(built.flatMap(({ rejection }) => (rejection ? [`${rejection.id}: ${rejection.reason}`] : []))).toEqual([
    '7: The document cannot be built: division by zero',
    '1107: The document cannot be built: division by zero',
  ]);
});

test('without a key an error cannot be pinned on one row, and the failure says so', async () => {
  const fields: Field[] = [{ name: 'v', kind: 'sql', sql: '1 / (id - 2)', type: 'long' }];
  await expect(db.build({ table: 'books', key: [], fields })).rejects.toMatchObject({
    code: 'value_error',
    report: { remedy: expect.stringContaining('With a "key"') },
  });
});

test('an abort stops the query on the server', async () => {
  const fields: Field[] = [{ name: 'v', kind: 'sql', sql: 'pg_sleep(600) is null', type: 'boolean' }];
  const controller = new AbortController();
  const bound = await db.bind({ table: 'books', fields });
  const outcome = buildDocuments(db.source, bound, PLAIN_ENCODING, {}, controller.signal).next().catch(String);
  const sleeping = () => db.query(`select ${activity} and wait_event = 'PgSleep'`);
  await expect.poll(sleeping).toHaveLength(1);
  controller.abort(new Error('enough'));
  expect(await outcome).toBe('Error: enough');
  await expect.poll(sleeping).toHaveLength(0);
});

test('a consumer that leaves in the middle ends the query, and frees the connection', async () => {
  const entry: IndexEntry = {
    table: 'many',
    key: [],
    fields: [{ name: 'v', kind: 'sql', sql: "repeat('x', 100000 + id) || pg_sleep((id > 20)::int)", type: 'text' }],
  };
  const bound = await db.bind(entry);
  const source = sourceAt(db.database.url, 1);
  const batches = buildDocuments(source, bound, PLAIN_ENCODING, {});
  await batches.next();
  await expect.poll(() => db.query(`select ${activity} and wait_event = 'PgSleep'`)).toHaveLength(1);
  await batches.return(undefined);
  await expect.poll(() => db.query(`select ${activity} and wait_event = 'PgSleep'`)).toHaveLength(0);
  expect((await source.read((client) => client.query('select 1 as one'))).rows).toEqual([{ one: 1 }]);
  await source.close();
});

test('rows that a slow reader has yet to take hold no lock, and all arrive in order', async () => {
  await db.query(`create table scrolls (id int primary key, body text);
    insert into scrolls select i, repeat(i::text, 10000) from generate_series(1000, 1999) i`);
  const bound = await db.bind({ table: 'scrolls', fields: [{ name: 'body', type: 'text' }] });
  const seen: string[] = [];
  for await (const batch of buildDocuments(db.source, bound, PLAIN_ENCODING, {})) {
    if (seen.length === 0) await db.query("set lock_timeout = '30s'; alter table scrolls add note text");
    for (const { id, body } of batch as BuiltDocument[])
      seen.push(`${id} ${Buffer.from(body).toString() === `{"body":"${id.repeat(10_000)}"}`}`);
  }
  expect(seen).toEqual(Array.from({ length: 1000 }, (_, at) => `${1000 + at} true`));
});
