import { afterAll, beforeAll, expect, test } from 'vitest';
import { openWriter } from '@/lib/destinations/open-writer';
import * as pipelines from '@/lib/model/api/pipelines';
import type { Comment } from '@/lib/model/definition/comments';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { saveConnection } from '@/lib/store/connections/connections';
import { claimIndex } from '@/lib/store/generations/index-owners';
import { startTestApi, type TestApi } from '../http/testing/test-api';

let api: TestApi;

beforeAll(async () => {
  api = await startTestApi();
  await saveConnection(api.store, { name: 'shop', connection: { type: 'postgres', host: 'db' } });
  await saveConnection(api.store, { name: 'out', connection: { type: 'stdout' } });
});
afterAll(() => api.close());

function definitionOf(name: string, change: Partial<Pipeline> = {}): Pipeline {
  const indexes: Pipeline['indexes'] = [{ name: 'books', table: 'books', fields: [{ name: 'id', type: 'long' }] }];
  return { name, source: 'shop', destinations: [{ connection: 'out' }], indexes, ...change };
}

async function create(name: string, change?: Partial<Pipeline>) {
  return {
    id: (await api.editor.call(pipelines.createPipeline, { body: { definition: definitionOf(name, change) } })).id,
  };
}

test('of two saves from one version, one wins and the other gets a conflict', async () => {
  const params = await create('contested');
  const save = (maxSourceConnections: number) =>
    api.editor.send(pipelines.savePipeline, {
      params,
      body: { definition: definitionOf('contested', { maxSourceConnections }), baseVersion: 1 },
    });
  const replies = await Promise.all([save(1), save(2)]);
  expect(replies.map((reply) => reply.status).sort()).toEqual([200, 409]);
  expect(await replies.find((reply) => !reply.ok)!.json()).toMatchObject({ code: 'version_conflict' });
  expect(await api.viewer.call(pipelines.getPipeline, { params })).toMatchObject({
    version: 2,
    definition: { maxSourceConnections: replies.findIndex((reply) => reply.ok) + 1 },
  });
});

test('an unchanged definition makes no version', async () => {
  const params = await create('steady');
  const body = { definition: definitionOf('steady'), baseVersion: 1 };
  expect(await api.editor.call(pipelines.savePipeline, { params, body })).toMatchObject({ version: 1, changed: false });
});

test('restoring adds a version, keeps the present name, and leaves the history as it was', async () => {
  const params = await create('first name');
  const edited = definitionOf('first name', { onError: 'skip' });
  await api.admin.call(pipelines.savePipeline, { params, body: { definition: edited, baseVersion: 1, note: 'Skip' } });
  await api.editor.call(pipelines.renamePipeline, { params, body: { name: 'second name' } });

  const first = { ...params, version: 1 };
  expect(await api.editor.refusal(pipelines.restoreVersion, { params: first, body: { baseVersion: 2 } })).toMatchObject(
    { status: 409 },
  );
  const restored = await api.editor.call(pipelines.restoreVersion, { params: first, body: { baseVersion: 3 } });
  expect(restored.definition).toEqual(definitionOf('second name'));

  expect((await api.viewer.call(pipelines.getVersion, { params: { ...params, version: 2 } })).definition).toEqual(
    edited,
  );
  expect(await api.viewer.call(pipelines.listVersions, { params, query: { limit: 3 } })).toMatchObject({
    nextCursor: '2',
    items: [
      { version: 4, note: 'Restored version 1.' },
      { version: 3, note: 'Renamed from "first name".' },
      { version: 2, note: 'Skip', author: 'key admin' },
    ],
  });
});

test('a copy writes to indexes of its own, and adopts none', async () => {
  const [entry] = definitionOf('').indexes;
  const params = await create('original', {
    destinations: [{ connection: 'out', indexPrefix: 'live', adopt: true }],
    indexes: [entry!, { ...entry!, name: 'named', index: 'catalogue' }],
  });
  const { definition } = await api.editor.call(pipelines.duplicatePipeline, { params, body: { name: 'Try it' } });
  expect(definition.destinations).toEqual([{ connection: 'out', indexPrefix: 'try_it' }]);
  expect(definition.indexes.map(({ index }) => index)).toEqual([undefined, 'try_it_catalogue']);
  expect(await api.editor.refusal(pipelines.duplicatePipeline, { params, body: { name: 'original' } })).toMatchObject({
    code: 'name_taken',
  });
});

test.each([
  [{ source: 'absent' }, ['source']],
  [{ source: 'out' }, ['source']],
  [{ destinations: [{ connection: 'shop' }] }, ['destinations', 0, 'connection']],
])('%j is refused, on the key at fault', async (change, path) => {
  const refusal = await api.editor.refusal(pipelines.createPipeline, {
    body: { definition: definitionOf('bad', change) },
  });
  expect(refusal).toMatchObject({ status: 422, code: 'invalid_pipeline', problems: [{ path }] });
});

test('only an admin brings in a variable as an index prefix', async () => {
  const change = { destinations: [{ connection: 'out', indexPrefix: { env: 'STAGE' } }] };
  const body = { definition: definitionOf('staged', change) };
  expect(await api.editor.refusal(pipelines.createPipeline, { body })).toMatchObject({ status: 403 });
  await api.admin.call(pipelines.createPipeline, { body });
  await expect(create('also staged', change)).resolves.toBeDefined();
});

test('comments are saved, follow their field through a save without them, and are restored', async () => {
  const params = await create('annotated');
  const definition = definitionOf('annotated');
  const on = (position: number) => [
    { path: ['indexes', 0, 'fields', position], position: 'beside' as const, text: '# the key' },
  ];
  const save = (body: { definition: Pipeline; baseVersion: number; comments?: Comment[] }) =>
    api.editor.call(pipelines.savePipeline, { params, body });
  expect(await save({ definition, comments: on(0), baseVersion: 1 })).toMatchObject({ version: 2, comments: on(0) });
  expect(await save({ definition, baseVersion: 2 })).toMatchObject({ version: 2, changed: false });

  const fields = [
    { name: 'title', type: 'text' as const },
    { name: 'key', column: 'id', type: 'long' as const },
  ];
  const edited = { ...definition, indexes: [{ name: 'books', table: 'books', fields }] };
  expect(await save({ definition: edited, baseVersion: 2 })).toMatchObject({ version: 3, comments: on(1) });
  expect(await save({ definition: edited, comments: [], baseVersion: 3 })).toMatchObject({ version: 4, comments: [] });
  const restored = await api.editor.call(pipelines.restoreVersion, { params: { ...params, version: 2 }, body: {} });
  expect(restored).toMatchObject({ version: 5, comments: on(0) });
});

test("a prefix that gives another pipeline's index is a problem, by whichever connection", async () => {
  const url = 'http://search.invalid:7700';
  for (const name of ['search', 'same'])
    await saveConnection(api.store, { name, connection: { type: 'meilisearch', url } });
  const first = await create('first', { destinations: [{ connection: 'search', indexPrefix: 'one' }] });
  const second = await create('second');
  const problems = async (params: { id: string }, indexPrefix: string) => {
    const definition = definitionOf('any', { destinations: [{ connection: 'same', indexPrefix }] });
    return (await api.editor.call(pipelines.checkIndexNames, { params, body: { definition } })).problems;
  };
  const path = ['destinations', 0, 'indexPrefix'];
  expect(await problems(second, 'one')).toMatchObject([
    { severity: 'warning', path, message: expect.stringContaining('pipeline first') },
  ]);
  const { address } = openWriter({ name: 'search', type: 'meilisearch', url });
  await claimIndex(api.store.db, { pipelineId: first.id, address, indexName: 'one_books' });
  expect(await problems(second, 'one')).toMatchObject([{ severity: 'error', code: 'index_owned', path }]);
  expect([await problems(second, 'two'), await problems(first, 'one')]).toEqual([[], []]);
});
