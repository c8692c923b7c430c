import { afterAll, beforeAll, expect, test } from 'vitest';
import { uniqueName } from '@/lib/local/testing';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { bindEntry } from '../bind/bind-entry';
import type { Database } from '../connection/database';
import { sourceAt, useDatabase } from '../testing/use-database';
import { checkEntry } from './check-entry';

const db = useDatabase(`
  create type size as enum ('small', 'large');
  create table authors (id int primary key, name text, code uuid unique);
  create table books (
    id bigint primary key, author_id int, editor_id int not null, title text not null, note text, price numeric,
    isbn numeric(13, 0), size size, labels text[], tag_ids int[], made date, data json, status int not null);
  create table chapters (id int primary key, book_id bigint);
  create table links (book_id bigint, author_id int, primary key (book_id, author_id));
  create table parts (book_id bigint) partition by hash (book_id);
  create table log (line text);
  create view credits as select * from links;
  create schema sales; create table sales."Orders" (id int primary key, total int);
  create table diaries (id int primary key); alter table diaries enable row level security;`);

const ID: Field = { name: 'id', type: 'long' };
const AUTHOR = { table: 'authors', match: { author_id: 'id' } };
const books = (...fields: object[]): IndexEntry => ({
  table: 'books',
  fields: fields.map((field) => ({ name: 'v', ...field }) as Field),
});

const role = uniqueName('reader');
let reader: Database;
const checkAsReader = async (entry: IndexEntry) => checkEntry(reader, await bindEntry(reader, entry));

beforeAll(async () => {
  await db.query(`create role ${role} login password 'secret'; grant select on diaries to ${role};
    grant select (id) on authors to ${role}`);
  reader = sourceAt(Object.assign(new URL(db.database.url), { username: role, password: 'secret' }).href);
});
afterAll(async () => {
  await reader.close();
  await db.query(`drop owned by ${role}; drop role ${role}`);
});

test('a mapping that fits has no problems', async () => {
  const entry = books(
    { name: 'title', type: 'text', required: true },
    { name: 'note', type: 'text', required: true, default: '' },
    { name: 'isbn', type: 'long' },
    { name: 'editor', kind: 'belongs_to', table: 'authors', match: { editor_id: 'id' }, required: true, fields: [ID] },
    { name: 'credits', kind: 'count', table: 'credits', match: { id: 'book_id' } },
  );
  expect(await db.check({ ...entry, filters: [{ column: 'note', op: 'neq', value: 'today' }] })).toEqual([]);
});

test('a missing table or column suggests the nearest name', async () => {
  expect(await db.check({ table: 'orders', fields: [ID] })).toMatchObject([
    { code: 'table_missing', path: ['table'], remedy: 'Did you mean "Orders" in schema "sales"?' },
  ]);
  expect(await db.check(books({ name: 'titel', type: 'text' }))).toEqual([
    {
      severity: 'error',
      code: 'column_missing',
      path: ['fields', 0, 'name'],
      message: 'books has no column "titel"',
      remedy: 'Did you mean "title"?',
    },
  ]);
});

test('all missing names are reported together, each where it is written', async () => {
  const entry = books(
    { name: 'a', kind: 'geo', lat: 'x', lon: 'price' },
    {
      name: 'b',
      kind: 'has_many',
      ...AUTHOR,
      keyBy: 'x',
      orderBy: [{ column: 'x' }],
      fields: [{ ...ID, column: 'x' }],
    },
    { name: 'c', kind: 'count', through: [{ table: 'x', match: { id: 'id' } }], table: 'authors', match: { id: 'x' } },
  );
  const root = { key: ['x'], cursor: 'x', softDelete: { column: 'x' } };
  const filters: IndexEntry['filters'] = [{ exists: { ...AUTHOR, filters: [{ column: 'x', op: 'is_null' }] } }];
  expect(await db.findings({ ...entry, ...root, filters })).toEqual([
    'error column_missing key[0]',
    'error column_missing cursor',
    'error column_missing softDelete.column',
    'error column_missing filters[0].exists.filters[0].column',
    'error column_missing fields[0].lat',
    'error column_missing fields[1].keyBy',
    'error column_missing fields[1].orderBy[0].column',
    'error column_missing fields[1].fields[0].column',
    'error table_missing fields[2].through[0].table',
    'error column_missing fields[2].match.id',
  ]);
});

test.each<[object, string, string]>([
  [{ column: 'made', type: 'long' }, 'error type_mismatch fields[0].type', 'Use "type: date"'],
  [{ column: 'labels', type: 'text' }, 'error type_mismatch fields[0].type', 'with "array: true"'],
  [{ kind: 'sql', sql: 'id > 1', type: 'uuid' }, 'error type_mismatch fields[0].type', 'Use "type: boolean"'],
  [{ kind: 'geo', column: 'note' }, 'error type_mismatch fields[0]', '"lat" and "lon"'],
  [
    { kind: 'ids', table: 'log', match: { title: 'line' }, type: 'long' },
    'error type_mismatch fields[0].type',
    '"kind: values"',
  ],
  [{ column: 'id', type: 'long', default: 'none' }, 'error type_mismatch fields[0].default', 'Change the value'],
  [{ kind: 'constant', value: '2023-02-29', type: 'date' }, 'error type_mismatch fields[0].value', 'Change the value'],
  [
    { kind: 'has_one', table: 'books', match: { id: 'id' }, orderBy: [{ column: 'data' }], fields: [ID] },
    'error not_sortable fields[0].orderBy[0].column',
    'Choose a column',
  ],
  [
    { kind: 'max', table: 'books', match: { id: 'id' }, sql: 'point(1, 2)', type: 'text' },
    'error query_refused ',
    'ordering',
  ],
  [{ column: 'id', type: 'integer' }, 'warning type_narrow fields[0].type', 'Use "type: long"'],
  [{ column: 'price', type: 'long' }, 'warning type_narrow fields[0].type', 'Use "type: decimal"'],
  [{ column: 'note', type: 'date' }, 'warning type_parsed fields[0].type', 'Check the rows'],
  [{ column: 'size', type: 'enum', variants: ['small'] }, 'warning variants_missing fields[0].variants', 'Add them'],
  [{ column: 'note', type: 'text', required: true }, 'warning may_be_null fields[0].required', '"default"'],
  [{ kind: 'belongs_to', ...AUTHOR, required: true, fields: [ID] }, 'warning may_be_null fields[0].required', 'Remove'],
  [
    { kind: 'belongs_to', table: 'links', match: { id: 'book_id' }, fields: [] },
    'warning join_not_unique fields[0].match',
    'has_one',
  ],
  [
    { kind: 'count', table: 'authors', match: { price: 'id' } },
    'warning join_types_differ fields[0].match',
    'one type',
  ],
  [{ kind: 'count', table: 'authors', match: { id: 'code' } }, 'error join_never_matches fields[0].match', 'one type'],
  [
    { kind: 'count', table: 'authors', match: { tag_ids: 'id' } },
    'warning join_index_missing fields[0].match',
    'Create the index',
  ],
  [{ kind: 'sql', sql: '(select 1 from log)', type: 'long' }, 'warning sql_reads_tables fields[0].sql', 'relation'],
  [
    { kind: 'sql', sql: "made + interval '1 day' < now()", type: 'boolean' },
    'warning sql_volatile fields[0].sql',
    'plain comparison',
  ],
])('the field %j gives %s', async (field, finding, fix) => {
  expect(await db.findings(books(field))).toEqual([finding]);
  expect((await db.check(books(field)))[0]!.remedy).toContain(fix);
});

test.each<[Partial<IndexEntry>, string, string]>([
  [
    { filters: [{ column: 'size', op: 'eq', value: 'huge' }] },
    'error invalid_filter filters[0].value',
    '"size" as size',
  ],
  [{ filters: [{ raw: 'made >= current_date - 7' }] }, 'warning sql_volatile filters[0].raw', 'plain comparison'],
  [{ softDelete: { column: 'status' } }, 'error always_deleted softDelete', '"when"'],
  [{ allColumns: true, exclude: ['pasword'] }, 'error exclude_unknown exclude[0]', 'spelling'],
  [{ table: 'links', key: ['author_id', 'book_id'] }, 'warning key_not_indexed key', '(book_id, author_id)'],
])('the entry %j gives %s', async (change, finding, fix) => {
  const entry = { ...books({ kind: 'constant', value: 1 }), ...change };
  expect(await db.findings(entry)).toEqual([finding]);
  expect((await db.check(entry))[0]!.remedy).toContain(fix);
});

test.each<[IndexEntry, string, string]>([
  [
    books({ kind: 'count', table: 'chapters', match: { id: 'book_id' } }),
    'join_index_missing',
    'CREATE INDEX CONCURRENTLY ON "public"."chapters" ("book_id");',
  ],
  [
    books({ kind: 'exists', table: 'parts', match: { id: 'book_id' } }),
    'join_index_missing',
    'CREATE INDEX ON "public"."parts" ("book_id");',
  ],
  [
    { schema: 'sales', table: 'Orders', key: ['total'], fields: [ID] },
    'key_not_indexed',
    'CREATE INDEX CONCURRENTLY ON "sales"."Orders" ("total");',
  ],
])('a missing index comes with the statement that ends the warning: %#', async (entry, code, sql) => {
  expect(await db.check(entry)).toMatchObject([{ severity: 'warning', code, sql }]);
  await db.query(sql);
  expect(await db.check(entry)).toEqual([]);
});

test('a key that takes too long to look through is a warning, and not a wait', async () => {
  await db.query('create view slow as select 1 as id from pg_sleep(600)');
  expect(await db.findings({ table: 'slow', key: ['id'], fields: [ID] })).toContain('warning key_unproven key');
});

test('allColumns leaves out what the role may not read', async () => {
  expect((await bindEntry(reader, { table: 'authors', allColumns: true })).entry.fields).toEqual([
    { name: 'id', type: 'integer' },
  ]);
});

test.each<[string, IndexEntry, object]>([
  [
    'a table that the role may not read',
    { schema: 'sales', table: 'Orders', fields: [ID] },
    { code: 'permission_denied', path: ['table'] },
  ],
  [
    'a column that the role may not read',
    { table: 'authors', fields: [{ name: 'name', type: 'text' }] },
    { code: 'permission_denied', path: ['fields', 0, 'name'] },
  ],
  [
    'row-level security',
    { table: 'authors', fields: [{ name: 'diary', kind: 'exists', table: 'diaries', match: { id: 'id' } }] },
    { severity: 'error', code: 'row_security', path: ['fields', 0, 'table'] },
  ],
])('%s comes with the statement that mends it', async (_, entry, problem) => {
  const problems = await checkAsReader(entry);
  expect(problems).toMatchObject([problem]);
  await db.query(problems[0]!.sql!);
  expect(await checkAsReader(entry)).toEqual([]);
});
