import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openWriter } from '@/lib/destinations/open-writer';
import { STORING_ENGINES, testEngine } from '@/lib/destinations/testing/engines';
import { createTestDatabase, freePort, uniqueName, type TestDatabase } from '@/lib/local/testing';
import * as catalog from '@/lib/model/api/catalog';
import * as mappings from '@/lib/model/api/mappings';
import { createPipeline } from '@/lib/model/api/pipelines';
import type { Connection } from '@/lib/model/connections/connection';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry, Pipeline } from '@/lib/model/definition/pipeline';
import { toKey } from '@/lib/model/documents/document';
import { engineOf } from '@/lib/model/engines/engine-of';
import { saveConnection } from '@/lib/store/connections/connections';
import { claimIndex } from '@/lib/store/generations/index-owners';
import { startTestApi, type TestApi } from '../http/testing/test-api';

const SCHEMA = `
  create table books (id bigint primary key, title text, pages text, published timestamptz, api_key text);
  create table notes (id int primary key, book_id bigint references books, body text);
  insert into books values
    (1, 'Tides', '12', '2020-01-01Z', 'hush'), (2, null, 'many', null, 'hush'), (9007199254740993, 'Last', '3', null, 'hush');
  insert into notes values (1, 1, 'Wet');
`;
const ID: Field = { name: 'id', type: 'long' };

let api: TestApi;
let source: TestDatabase;
let params: { id: string };

const connect = (name: string, connection: Connection) => saveConnection(api.store, { name, connection });

beforeAll(async () => {
  [api, source] = await Promise.all([startTestApi(), createTestDatabase(SCHEMA)]);
  params = { id: (await connect('library', { type: 'postgres', url: source.url })).id };
  await connect('dead', { type: 'typesense', hosts: [`127.0.0.1:${await freePort()}`], apiKey: 'key' });
});
afterAll(() => Promise.all([api.close(), source.drop()]));

function request(entry: Partial<IndexEntry>, change: Partial<Pipeline> = {}) {
  const indexes = [{ name: 'books', table: 'books', fields: [ID], ...entry }];
  return {
    index: 'books',
    definition: { name: 'unsaved', source: 'library', destinations: [{ connection: 'dead' }], indexes, ...change },
  };
}

test('the catalog gives tables, relations and a starting mapping without secrets', async () => {
  const { items } = await api.editor.call(catalog.listTables, { params });
  expect(items.map(({ table }) => table)).toEqual(['books', 'notes']);
  const query = { schema: 'public', table: 'books' };
  expect((await api.editor.call(catalog.getTable, { params, query })).relations).toEqual([
    { name: 'notes', kind: 'has_many', relation: { table: 'notes', match: { id: 'book_id' } } },
  ]);
  const suggest = async (mirror: boolean) =>
    (await api.editor.call(catalog.suggestIndexes, { params, body: { tables: [query], mirror } })).items[0];
  expect((await suggest(false))?.fields?.map(({ name }) => name)).toEqual(['id', 'title', 'pages', 'published']);
  expect(await suggest(true)).toEqual({ name: 'books', table: 'books', allColumns: true, exclude: ['api_key'] });
  expect(await api.editor.refusal(catalog.getTable, { params, query: { ...query, table: 'Books' } })).toMatchObject({
    status: 404,
    message: expect.stringContaining('"Books"'),
  });
});

test("a preview keeps every digit, steps by key, and takes a destination's encoding without asking it", async () => {
  const body = request({ fields: [ID, { name: 'published', type: 'timestamp' }] });
  const preview = (more: object) => api.editor.call(mappings.previewMapping, { body: { ...body, ...more } });
  const last = await preview({ key: ['9007199254740993'] });
  expect(last.documents.map(({ json }) => json)).toEqual(['{"id":9007199254740993,"published":null}']);
  expect([last.previous, last.next]).toEqual([toKey(['2']), undefined]);
  for (const absent of ['7', 'seven']) expect((await preview({ key: [absent] })).documents).toEqual([]);
  const [encoded] = (await preview({ destination: 'dead' })).documents;
  expect(JSON.parse(encoded!.json!)).toEqual({ id: '1', published: 1577836800 });
});

test('previews share a session until it ends or the connection is edited', async () => {
  const { id } = await connect('warm', { type: 'postgres', url: source.url });
  const body = request(
    { fields: [{ name: 'pid', kind: 'sql', sql: 'pg_backend_pid()', type: 'integer' }] },
    { source: 'warm' },
  );
  const session = async () =>
    JSON.parse((await api.editor.call(mappings.previewMapping, { body })).documents[0]!.json!).pid;
  const first = await session();
  expect(await session()).toBe(first);
  await source.query('select pg_terminate_backend($1, 5000)', [first]);
  expect(await session()).not.toBe(first);
  const url = Object.assign(new URL(source.url), { password: 'mistaken' }).href;
  await saveConnection(api.store, { id, name: 'warm', connection: { type: 'postgres', url } });
  expect((await api.editor.refusal(mappings.previewMapping, { body })).message).toMatch(/password/i);
});

test('the row check counts nulls and names what would be rejected', async () => {
  const body = request({ fields: [ID, { name: 'published', type: 'date' }, { name: 'pages', type: 'integer' }] });
  const report = await api.editor.call(mappings.checkMappingRows, { body });
  expect(report).toMatchObject({ documents: 3, rejected: 1, rejections: [{ key: toKey(['2']), field: 'pages' }] });
  expect(report.fields.find(({ field }) => field === 'published')).toMatchObject({ values: 3, nulls: 2 });
});

test('the SQL that is shown runs, and builds the documents', async () => {
  const { sql, plan } = await api.editor.call(mappings.explainMapping, { body: request({}) });
  expect((await source.query(sql)).flatMap(Object.values)).toEqual(expect.arrayContaining(['{"id":1}', '{"id":2}']));
  expect(plan).toContain('on books');
});

test('a missing column and a missing join index are reported on their fields', async () => {
  const check = async (field: Field) => {
    const { problems } = await api.editor.call(mappings.checkMapping, { body: request({ fields: [ID, field] }) });
    return problems.map(({ severity, path, remedy, sql }) => [severity, path.slice(0, 4).join('.'), sql ?? remedy]);
  };
  expect(await check({ name: 'titel', type: 'text' })).toEqual([
    ['error', 'indexes.0.fields.1', expect.stringContaining('"title"')],
  ]);
  expect(await check({ name: 'notes', kind: 'count', table: 'notes', match: { id: 'book_id' } })).toEqual([
    ['warning', 'indexes.0.fields.1', expect.stringMatching(/create index.*notes.*book_id/i)],
  ]);
});

test('each refusal names its cause, and none holds a password', async () => {
  await connect('locked', { type: 'postgres', url: Object.assign(new URL(source.url), { password: 'mistaken' }).href });
  const refusals = [
    await api.editor.refusal(mappings.previewMapping, { body: request({}, { source: 'locked' }) }),
    await api.editor.refusal(mappings.previewMapping, { body: request({ fields: [{ name: 'titel', type: 'text' }] }) }),
    await api.editor.refusal(mappings.previewMapping, { body: { ...request({}), index: 'films' } }),

    await api.editor.refusal(mappings.getExistingIndex, { body: { ...request({}), destination: 'dead' } }),
    await api.editor.refusal(mappings.getExistingIndex, {
      body: {
        ...request({}, { destinations: [{ connection: 'dead', indexPrefix: { env: 'HOME' } }] }),
        destination: 'dead',
      },
    }),
  ];
  const causes = [/password/, /"titel"/, /"films"/, /127\.0\.0\.1:\d+/, /Only an admin/];
  expect(refusals.map(({ message }) => message)).toEqual(causes.map((cause) => expect.stringMatching(cause)));
  expect(JSON.stringify(refusals)).not.toContain('mistaken');
});

describe.each(STORING_ENGINES)('on %s', (type) => {
  test('the existing index comes with its owner, and differs only by what was changed', async ({ onTestFinished }) => {
    const [name, server, engine] = [uniqueName(), await testEngine(type), engineOf(type)];
    const { name: unused, ...settings } = server.connection();
    const writer = openWriter(server.connection());
    onTestFinished(async () => {
      await server.dropAll(name);
      await Promise.all([writer.close(), server.stop()]);
    });
    await connect(name, settings);
    const destination = { connection: name, indexPrefix: name };
    const body = { ...request({}, { name, destinations: [destination] }), destination: name };
    const indexName = `${name}_books`;
    const plan = (fields: Field[]) =>
      engine.plan({ name: indexName, destination, entries: [{ table: 'books', key: ['id'], fields }] });
    expect(await api.editor.call(mappings.getExistingIndex, { body })).toEqual({
      name: indexName,
      existing: null,
      owner: null,
    });

    const { id } = await api.editor.call(createPipeline, { body: { definition: body.definition } });
    await claimIndex(api.store.db, { pipelineId: id, address: writer.address, indexName });
    const fields: Field[] = [ID, { name: 'title', type: 'text', searchable: true }];
    await writer.create(plan(fields), 'token');
    const { existing, owner } = await api.editor.call(mappings.getExistingIndex, { body });
    expect(owner).toEqual({ id, name, mapped: true, written: false });
    expect(engine.diff(plan(fields).mapping, existing!.mapping)).toEqual([]);
    const grown = plan([...fields, { name: 'pages', type: 'integer', sortable: true }]);
    expect(engine.diff(grown.mapping, existing!.mapping).map(({ path }) => path)).toEqual([
      type === 'meilisearch' ? 'settings.sortableAttributes' : 'pages',
    ]);
  });
});
