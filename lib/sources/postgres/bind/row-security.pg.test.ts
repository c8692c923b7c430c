import { afterAll, beforeAll, expect, test } from 'vitest';
import { uniqueName } from '@/lib/local/testing';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { checkPipeline } from '@/lib/services/files/check-pipeline';
import { previewEntry } from '@/lib/services/files/plan-entry';
import { checkEntry } from '../check/check-entry';
import type { Database } from '../connection/database';
import { collect, sourceAt, useDatabase } from '../testing/use-database';
import { bindEntry } from './bind-entry';

const db = useDatabase(`
  create table items (id int primary key, shown boolean);
  insert into items select n, n <= 6 from generate_series(1, 10) n;
  alter table items enable row level security;
  create policy shown on items using (shown);
  create table shelves (id int primary key); insert into shelves values (1);
  create view as_reader with (security_invoker) as select * from items;
  create view as_owner as select * from items;
  create function stock() returns bigint language plpgsql stable as 'begin return (select count(*) from items); end';
  create view stocked as select id, stock() from shelves;`);

const ID: Field = { name: 'id', type: 'integer' };
const role = uniqueName('reader');
let url: string;
let reader: Database;

beforeAll(async () => {
  await db.query(`create role ${role} login password 'secret'; grant select on all tables in schema public to ${role}`);
  url = Object.assign(new URL(db.database.url), { username: role, password: 'secret' }).href;
  reader = sourceAt(url);
});
afterAll(async () => {
  await reader.close();
  await db.query(`drop owned by ${role}; drop role ${role}`);
});

const shelves = (field: object): IndexEntry => ({ table: 'shelves', fields: [{ name: 'v', ...field } as Field] });
const check = async (source: Database, entry: IndexEntry) => checkEntry(source, await bindEntry(source, entry));

const PLANNED: [string, IndexEntry, (string | number)[]][] = [
  ['the root', { table: 'items', filters: [{ column: 'id', op: 'gt', value: 0 }], fields: [ID] }, ['table']],
  ['a relation', shelves({ kind: 'count', table: 'items', match: { id: 'id' } }), ['fields', 0, 'table']],
  ['a view', { table: 'as_reader', key: ['id'], fields: [ID] }, ['table']],
  ['a subquery', shelves({ kind: 'sql', sql: '(select count(*) from items)', type: 'long' }), ['fields', 0, 'sql']],
];
const CALLED: typeof PLANNED = [
  ['a function', shelves({ kind: 'sql', sql: 'stock()', type: 'long' }), ['fields', 0, 'sql']],
  [
    'a function in a view',
    { table: 'stocked', key: ['id'], fields: [{ name: 'stock', type: 'long' }] },
    ['fields', 0, 'name'],
  ],
];
const refusal = (path: (string | number)[]) => ({
  severity: 'error',
  code: 'row_security',
  path,
  message: expect.stringContaining('items'),
  remedy: expect.stringContaining('rowSecurity: apply'),
});

test.each(PLANNED)('binding refuses a policy on %s', async (_, entry, path) => {
  expect((await bindEntry(reader, entry)).problems).toMatchObject([refusal(path)]);
});

test.each(CALLED)('a policy behind %s fails the check and the first read', async (_, entry, path) => {
  expect(await check(reader, entry)).toMatchObject([refusal(path)]);
  const building = collect(reader, await bindEntry(reader, entry), PLAIN_ENCODING, {});
  await expect(building).rejects.toMatchObject({ code: 'row_security' });
});

test('with "apply" none of them is a problem', async () => {
  for (const [, entry] of [...PLANNED, ...CALLED]) {
    const codes = (await check(reader.under('apply'), entry)).map(({ code }) => code);
    expect(codes.filter((code) => !['sql_reads_tables', 'sql_calls_function'].includes(code))).toEqual([]);
  }
});

test("a view that reads with its owner's rights hides nothing, and is not refused", async () => {
  const bound = await bindEntry(reader, { table: 'as_owner', key: ['id'], fields: [ID] });
  expect(await collect(reader, bound, PLAIN_ENCODING, {})).toHaveLength(10);
});

test("check and preview read under the pipeline's mode", async () => {
  const entry = { table: 'items', fields: [ID] };
  const pipeline = { name: 'items', source: 'db', destinations: [], indexes: [entry] };
  const connections = new Map([['db', { type: 'postgres', url } as const]]);
  expect((await checkPipeline(pipeline, connections)).problems).toMatchObject([{ code: 'row_security' }]);

  const applied = { ...pipeline, rowSecurity: 'apply' } as const;
  expect((await checkPipeline(applied, connections)).problems).toEqual([]);
  const ids: string[] = [];
  const documents = async (batch: { id: string }[]) => ids.push(...batch.map(({ id }) => id)) > 0;
  await previewEntry(applied, connections, { entry }, { documents, absent() {} });
  expect(ids).toEqual(['1', '2', '3', '4', '5', '6']);
});
