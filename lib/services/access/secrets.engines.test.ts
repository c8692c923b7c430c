import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { ADMIN } from '@/lib/local/testing/api-client';
import { listWebhooks, testWebhook } from '@/lib/model/api/alerts';
import * as connections from '@/lib/model/api/connections';
import { applyFile } from '@/lib/model/api/files';
import { listPipelines } from '@/lib/model/api/monitoring';
import { deletePipeline } from '@/lib/model/api/pipelines';
import { listConnections, unsealConnection } from '@/lib/store/connections/connections';
import { decrypt } from '@/lib/store/encryption';
import { reapWorkers } from '@/lib/store/runs/workers';
import { sessions } from '@/lib/store/schema/access';
import { webhooks } from '@/lib/store/schema/monitoring';
import { fillApp, PLANTED, ROW_DATA, type FilledApp } from '@/lib/store/testing/fill-app';
import { readTables } from '@/lib/store/testing/read-tables';
import { commandContext } from '../context';
import { readEverything } from '../http/testing/read-everything';
import type { TestApi } from '../http/testing/test-api';
import { webLog } from '../http/web-log';
import { rotateSecret } from './rotate-secret';

const webLogged: unknown[] = [];
let api: TestApi;
let filled: FilledApp;
let secrets: string[];

beforeAll(async () => {
  for (const level of ['debug', 'error'] as const) {
    vi.spyOn(webLog, level).mockImplementation((...entry) => void webLogged.push(entry));
  }
  filled = await fillApp();
  api = filled.api;
  secrets = [
    ...Object.values(PLANTED),
    ...Object.values(api.keys),
    api.store.secret,
    ADMIN.password,
    filled.signingSecret,
    filled.invitationToken,
    new URL(filled.source.url).password,
    filled.meilisearch.apiKey,
    btoa(`app:${PLANTED.password}`),
  ].filter(Boolean);
});

afterAll(() => filled?.close());

const leaksIn = (texts: [place: string, text: string][]) =>
  texts.flatMap(([place, text]) =>
    secrets.filter((secret) => text.includes(secret)).map((secret) => `${place}: ${secret}`),
  );

test('no reply or export holds a secret', async () => {
  const readings = await readEverything(api, 'admin');
  expect(readings.filter(({ route, status }) => route.endsWith('/export') && status === 200)).toHaveLength(10);
  expect(readings.filter(({ status }) => status === 500)).toEqual([]);
  expect(leaksIn(readings.map(({ route, text }) => [route, text]))).toEqual([]);
});

test('nor does the answer to a test, or to bad input that holds one', async () => {
  const replies = [];
  for (const { id, name, settings } of (await api.admin.call(connections.listConnections)).items) {
    replies.push(api.admin.send(connections.testConnection, { params: { id } }));
    replies.push(api.admin.send(connections.updateConnection, { params: { id }, body: { name, settings } }));
  }
  const [webhook] = (await api.admin.call(listWebhooks)).items;
  replies.push(api.admin.send(testWebhook, { params: { id: webhook!.id } }));
  for (const settings of [
    { type: 'postgres', url: `postgres://app:${PLANTED.password}@[broken/library` },
    { type: 'postgres', url: `mysql://app:${PLANTED.password}@127.0.0.1/library` },
    { type: 'postgres', password: [PLANTED.password] },
    { type: 'meilisearch', url: filled.meilisearch.url, apiKey: `${PLANTED.apiKey}\nü` },
    { type: 'meilisearch', apiKey: { env: PLANTED.apiKey } },
    { type: 'meilisearch', key: PLANTED.apiKey },
  ]) {
    const text = JSON.stringify({ version: 1, connections: { bad: settings } });
    replies.push(api.admin.send(connections.testUnsavedConnection, { body: { name: 'bad', settings } }));
    replies.push(api.admin.send(applyFile, { body: { text, dryRun: true } }));
  }
  const texts = await Promise.all(replies.map(async (reply) => (await reply).text()));
  expect(leaksIn(texts.map((text) => [text, text]))).toEqual([]);
});

test('nor does a table or a log', async () => {
  const tables = [...(await readTables(api.store.pool))].map(([name, rows]): [string, string] => [name, rows.join()]);
  expect([filled.workerLog.length, webLogged.length]).not.toContain(0);
  expect(leaksIn([...tables, ['worker log', filled.workerLog], ['web log', JSON.stringify(webLogged)]])).toEqual([]);
});

test('an editor sees row data, and a viewer none', async () => {
  const routesWithRows = async (role: 'viewer' | 'editor', except?: RegExp) =>
    (await readEverything(api, role, { except })).filter(({ text }) => text.includes(ROW_DATA));
  expect(await routesWithRows('viewer')).toEqual([]);
  expect((await routesWithRows('editor', /^\/connections|preflight/)).map(({ route }) => route)).toEqual(
    expect.arrayContaining(['/runs/{id}', '/runs/{id}/drift', '/pipelines/{id}/rejections']),
  );
});

test('deleting pipelines ends their runs, releases the slot, drops staging indexes, and says what stays', async () => {
  const { url, apiKey } = filled.meilisearch;
  const engine = (path: string) => fetch(url + path, { headers: { authorization: `Bearer ${apiKey}` } });
  const replication = () =>
    filled.source.query(`
      select slot_name from pg_replication_slots where database = current_database()
      union all select pubname from pg_publication`);
  const { rows: staging } = await api.store.pool.query(
    `select staging_name from indexloom.generations where state <> 'current'`,
  );
  expect([(await replication()).length, staging.length]).toEqual([2, 1]);
  await reapWorkers(api.store.db, { leaseMs: 0, marginMs: 0 });

  const kept = [];
  for (const { id } of (await api.viewer.call(listPipelines)).items) {
    kept.push(...(await api.editor.call(deletePipeline, { params: { id } })).indexesKept);
  }
  expect(await replication()).toEqual([]);
  expect((await engine(`/indexes/${staging[0].staging_name}`)).status).toBe(404);
  expect(kept).toEqual([{ destination: 'search', index: 'books_books' }]);
  expect(await (await engine('/indexes/books_books/stats')).json()).toMatchObject({ numberOfDocuments: 1 });
});

test('rotation reaches connections and webhooks, is all or nothing, and can be repeated', async () => {
  const { store } = api;
  const unsealAll = async (secret: string) => [
    ...(await listConnections(store.db)).map((row) => unsealConnection({ ...store, secret }, row)),
    ...(await store.db.select().from(webhooks)).map((row) =>
      [row.sealedUrl, row.sealedSecret].map((text) => decrypt(secret, text)),
    ),
  ];
  const before = await unsealAll(store.secret);
  await expect(rotateSecret(commandContext({ ...store, secret: 'wrong' }), 'next')).rejects.toThrow(/different/);
  expect(await store.db.$count(sessions)).toBe(1);

  expect(await rotateSecret(commandContext(store), 'next')).toBe(10);
  expect(await rotateSecret(commandContext(store), 'next')).toBe(0);
  expect(await unsealAll('next')).toEqual(before);
  await expect(unsealAll(store.secret)).rejects.toThrow(/different/);
  expect(await store.db.$count(sessions)).toBe(0);
});
