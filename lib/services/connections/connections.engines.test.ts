import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { testServers } from '@/lib/local/testing';
import * as connections from '@/lib/model/api/connections';
import * as pipelines from '@/lib/model/api/pipelines';
import type { Connection } from '@/lib/model/connections/connection';
import type { Destination } from '@/lib/model/definition/destination';
import { loadConnection, saveConnection } from '@/lib/store/connections/connections';
import { createRun, requestCancel } from '@/lib/store/runs/control';
import { rejections } from '@/lib/store/schema/runs';
import { startTestApi, type TestApi } from '../http/testing/test-api';

let api: TestApi;

beforeAll(async () => void (api = await startTestApi()));
afterAll(() => api.close());

const add = (name: string, settings: Connection) =>
  api.admin.call(connections.createConnection, { body: { name, settings } });

const rename = ({ id, settings }: connections.ConnectionView, name: string) =>
  api.admin.send(connections.updateConnection, { params: { id }, body: { name, settings } });

function addPipeline(name: string, source: string, destinations: Destination[]) {
  const indexes = [{ name: 'books', table: 'books', fields: [{ name: 'id', type: 'long' as const }] }];
  return api.admin.call(pipelines.createPipeline, { body: { definition: { name, source, destinations, indexes } } });
}

test('a password comes back in no reply, and survives an edit that keeps the address', async () => {
  const added = await add('kept', { type: 'postgres', url: 'postgres://app:hunter2@db/shop', sslMode: 'require' });
  const settings = { type: 'postgres', url: 'postgres://app@db/shop', sslMode: 'require' } as const;
  expect(added).toMatchObject({ settings, secretKeys: ['url'] });
  const edit = {
    params: { id: added.id },
    body: { name: 'kept', settings: { ...settings, sslMode: 'verify-full' as const } },
  };
  await api.admin.call(connections.updateConnection, edit);
  expect(await loadConnection(api.store, added.id)).toMatchObject({
    url: 'postgres://app:hunter2@db/shop',
    sslMode: 'verify-full',
  });
});

test('what was entered last holds: a URL with a new password, and a tidied URL', async () => {
  const { id } = await add('latest', { type: 'postgres', url: 'postgres://app@db/shop/', password: 'old' });
  const save = (url: string) =>
    api.admin.call(connections.updateConnection, {
      params: { id },
      body: { name: 'latest', settings: { type: 'postgres', url } },
    });
  await save('postgres://app:new@db/shop/');
  expect(await loadConnection(api.store, id)).toMatchObject({ url: 'postgres://app:new@db/shop', password: undefined });
  expect(await save('postgres://app@db/shop')).toMatchObject({ settings: { url: 'postgres://app@db/shop' } });
  expect(await loadConnection(api.store, id)).toMatchObject({ url: 'postgres://app:new@db/shop' });
});

test('a test shows each step, before and after saving', async () => {
  const { url, apiKey } = testServers().meilisearch;
  const wrong = { name: 'search', settings: { type: 'meilisearch', url, apiKey: 'wrong' } } as const;
  const failed = await api.admin.call(connections.testUnsavedConnection, { body: wrong });
  expect(failed.steps.map((step) => step.status)).toEqual(['ok', 'failed', 'skipped']);

  const { id } = await add('source', { type: 'postgres', url: api.store.url });
  expect(await api.editor.call(connections.testConnection, { params: { id } })).toMatchObject({ ok: true });

  const saved = await add('search', { ...wrong.settings, apiKey });
  const unchanged = { id: saved.id, name: 'search', settings: saved.settings };
  expect(await api.admin.call(connections.testUnsavedConnection, { body: unchanged })).toMatchObject({ ok: true });
});

test('a stored key goes to no new address, in a test or after a save', async () => {
  const seen: string[] = [];
  const elsewhere = createServer((request, response) => {
    seen.push(JSON.stringify(request.headers));
    response.writeHead(401).end('{}');
  });
  await new Promise<void>((resolve) => elsewhere.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void elsewhere.close());

  const { id } = await add('moved', { type: 'meilisearch', url: testServers().meilisearch.url, apiKey: 'stored-key' });
  const url = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;
  const body = { name: 'moved', settings: { type: 'meilisearch', url } } as const;
  await api.admin.call(connections.testUnsavedConnection, { body: { id, ...body } });
  expect(await api.admin.call(connections.updateConnection, { params: { id }, body })).toMatchObject({
    secretKeys: [],
  });
  await api.admin.call(connections.testConnection, { params: { id } });

  expect(seen.length).toBeGreaterThan(1);
  expect(seen.join()).not.toContain('stored-key');
});

test('a secret under a lost key cannot be kept, and can be replaced', async () => {
  const settings = { type: 'meilisearch', url: 'http://search:7700' } as const;
  const lost = { ...api.store, secret: 'a key that was lost' };
  const { id } = await saveConnection(lost, { name: 'lost', connection: { ...settings, apiKey: 'old' } });
  const keep = { params: { id }, body: { name: 'lost', settings } };
  expect(await api.admin.refusal(connections.updateConnection, keep)).toMatchObject({ code: 'secret_unreadable' });
  await api.admin.call(connections.updateConnection, {
    ...keep,
    body: { name: 'lost', settings: { ...settings, apiKey: 'new' } },
  });
  expect(await loadConnection(api.store, id)).toMatchObject({ apiKey: 'new' });
});

test("a name is taken once, and a reference cannot name the app's own variables", async () => {
  await add('constructor', { type: 'stdout' });
  const refusal = (settings: Connection) =>
    api.admin.refusal(connections.createConnection, { body: { name: 'constructor', settings } });
  expect(await refusal({ type: 'stdout' })).toMatchObject({ status: 409, code: 'name_taken' });
  expect(await refusal({ type: 'meilisearch', apiKey: { env: 'INDEXLOOM_SECRET' } })).toMatchObject({ status: 400 });
});

test('renaming a source moves no index, even when an earlier version is restored', async () => {
  const source = await add('eu shop', { type: 'postgres', host: 'db' });
  await Promise.all([add('one', { type: 'stdout' }), add('two', { type: 'stdout' })]);
  const { id } = await addPipeline('books', 'eu shop', [
    { connection: 'one' },
    { connection: 'two', indexPrefix: 'own' },
  ]);
  await rename(source, 'shop');

  const expected = {
    source: 'shop',
    destinations: [
      { connection: 'one', indexPrefix: 'eu shop' },
      { connection: 'two', indexPrefix: 'own' },
    ],
  };
  expect(await api.viewer.call(pipelines.getPipeline, { params: { id } })).toMatchObject({
    version: 2,
    definition: expected,
  });
  const restored = await api.editor.call(pipelines.restoreVersion, { params: { id, version: 1 }, body: {} });
  expect(restored).toMatchObject({ changed: false, definition: expected });
});

test('a connection in use is not renamed away from the variable that says where it is', async () => {
  const source = await add('overridden', { type: 'postgres', host: 'staging' });
  await addPipeline('follower', 'overridden', []);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('INDEXLOOM_CONN_OVERRIDDEN_HOST', 'production');
  expect(await (await rename(source, 'renamed')).json()).toMatchObject({
    remedy: expect.stringContaining('INDEXLOOM_CONN_OVERRIDDEN_HOST and INDEXLOOM_CONN_RENAMED_HOST'),
  });
  vi.stubEnv('INDEXLOOM_CONN_RENAMED_HOST', 'production');
  expect((await rename(source, 'renamed')).status).toBe(200);
});

test('a destination is renamed only between runs, and its rejections follow it', async () => {
  await add('library', { type: 'postgres', host: 'db' });
  const destination = await add('before', { type: 'stdout' });
  const { id: pipelineId } = await addPipeline('loans', 'library', [{ connection: 'before' }]);
  const { run } = await createRun(api.store.db, { pipelineId, mode: 'full', trigger: 'manual', startedBy: 'test' });
  const document = { entry: 'books', key: '["1"]', keyHash: '1', documentId: '1', code: 'bad', reason: 'Bad' };
  await api.store.db.insert(rejections).values({
    pipelineId,
    runId: run.id,
    generationId: 1,
    destination: 'before',
    earlierVersionStays: false,
    ...document,
  });

  expect((await rename(destination, 'after')).status).toBe(409);
  await requestCancel(api.store.db, run.id);
  expect((await rename(destination, 'after')).status).toBe(200);

  const { definition } = await api.viewer.call(pipelines.getPipeline, { params: { id: pipelineId } });
  expect(definition.destinations).toEqual([{ connection: 'after' }]);
  expect(await api.store.db.select().from(rejections)).toMatchObject([{ destination: 'after' }]);
});

test('a connection in use keeps its type, and is deleted only once nothing needs it', async () => {
  await add('archive', { type: 'postgres', host: 'db' });
  const params = { id: (await add('needed', { type: 'stdout' })).id };
  const { id, definition } = await addPipeline('needy', 'archive', [{ connection: 'needed' }]);
  const retyped = { params, body: { name: 'needed', settings: { type: 'meilisearch' as const } } };
  expect(await api.admin.refusal(connections.updateConnection, retyped)).toMatchObject({ code: 'connection_in_use' });

  const { run } = await createRun(api.store.db, { pipelineId: id, mode: 'full', trigger: 'manual', startedBy: 'test' });
  await api.editor.call(pipelines.savePipeline, {
    params: { id },
    body: { definition: { ...definition, destinations: [] }, baseVersion: 1 },
  });
  expect(await api.admin.refusal(connections.deleteConnection, { params })).toMatchObject({
    status: 409,
    message: '"needed" is used by "needy".',
  });

  await requestCancel(api.store.db, run.id);
  await api.admin.call(connections.deleteConnection, { params });
  const restore = { params: { id, version: 1 }, body: {} };
  expect((await api.editor.refusal(pipelines.restoreVersion, restore)).message).toContain(
    'no connection called "needed"',
  );
});
