import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { createTestDatabase } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import { listRuns } from '@/lib/model/api/runs';
import { getSession, redeemLink, signIn } from '@/lib/model/api/session';
import { readEverything } from '@/lib/services/http/testing/read-everything';
import type { TestApi } from '@/lib/services/http/testing/test-api';
import { listConnections, unsealConnection } from './connections/connections';
import { decrypt } from './encryption';
import { migrate } from './migrate';
import { webhooks } from './schema/monitoring';
import { openStore } from './store';
import { DUMPS, type DumpSecrets } from './testing/dumps';
import { emptyAppTables, readTables } from './testing/read-tables';

const names = [...new Set(readdirSync(DUMPS).map((file) => parse(file).name))].sort();

describe.each(names)('the dump of %s', (name) => {
  const secrets: DumpSecrets = JSON.parse(readFileSync(join(DUMPS, `${name}.json`), 'utf8'));
  let http: typeof import('@/lib/services/http/testing/test-api');
  let api: TestApi;
  let emptyInDump: string[];

  beforeAll(async () => {
    const { url, query, drop } = await createTestDatabase();
    await withClient(url, (client) => client.query(readFileSync(join(DUMPS, `${name}.sql`), 'utf8')));
    const store = openStore({ url, secret: secrets.secret, role: 'test' });
    emptyInDump = await emptyAppTables(store.pool);
    await migrate(store);
    // The dump grows old, and its session and its invitation should not.
    for (const table of ['sessions', 'links'])
      await query(`update indexloom.${table} set expires_at = now() + interval '1 day'`);
    vi.resetModules();
    http = await import('@/lib/services/http/testing/test-api');
    api = await http.startTestApi({ ...store, url, drop: () => store.pool.end().then(drop) }, secrets.keys);
  });
  afterAll(() => api.close());

  test('has every kind of record; the newest dump has rows in every table that exists today', async () => {
    expect(name === names.at(-1) ? await emptyAppTables(api.store.pool) : emptyInDump).toEqual([]);
    expect((await readTables(api.store.pool)).get('indexloom_queue._private_jobs')!.join()).toContain('runId');
  });

  test('gives up its secrets to its key', async () => {
    const { store } = api;
    const { urlPassword, password, apiKey, webhookPath } = secrets.planted;
    const opened = (await listConnections(store.db)).map((row) => [row.name, unsealConnection(store, row)]);
    expect(Object.fromEntries(opened)).toMatchObject({
      opensearch: { url: expect.stringContaining(`app:${urlPassword}@`), password },
      typesense: { apiKey },
      referenced: { apiKey: { env: 'SEARCH_KEY' } },
    });
    const [webhook] = await store.db.select().from(webhooks);
    expect(decrypt(store.secret, webhook!.sealedUrl)).toContain(webhookPath);
    expect(decrypt(store.secret, webhook!.sealedSecret)).toBe(secrets.signingSecret);
  });

  test('honours its password, its session, its keys and its invitation', async () => {
    const joining = { token: secrets.invitationToken, password: 'a brand new password' };
    const callers = [
      http.withCookieOf(await api.nobody.send(signIn, { body: secrets.admin })),
      http.callerWith({ cookie: secrets.cookie }),
      api.editor,
      http.withCookieOf(await api.nobody.send(redeemLink, { body: joining })),
    ];
    expect(await Promise.all(callers.map(async (caller) => (await caller.call(getSession)).name))).toEqual([
      'admin@example.com',
      'admin@example.com',
      'key editor',
      'viewer@example.com',
    ]);
  });

  test('is read by every route that needs no source', async () => {
    const readings = await readEverything(api, 'admin', { except: /\/(tables?|preflight)$/ });
    expect(readings.filter(({ status }) => status !== 200)).toEqual([]);
    const statuses = (await api.viewer.call(listRuns)).items.map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set(['rejections', 'failed', 'drift', 'paused', 'queued']));
  });
});
