import { createHmac } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { range } from 'es-toolkit';
import { Logger, runOnce } from 'graphile-worker';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { serve, type Request, type Served } from '@/lib/destinations/testing/serve';
import { createWebhook, listWebhooks, testWebhook, updateWebhook } from '@/lib/model/api/alerts';
import { toKey } from '@/lib/model/document';
import type { WebhookInput } from '@/lib/model/monitoring/alert';
import { recordRejections } from '@/lib/store/rejection-log';
import { webhooks } from '@/lib/store/schema/monitoring';
import { QUEUE_SCHEMA } from '@/lib/store/schema/namespace';
import { pipelines } from '@/lib/store/schema/pipelines';
import { rejections, runs } from '@/lib/store/schema/runs';
import { addPipelineWithHistory, secondsAgo } from '@/lib/store/testing/history';
import { registerWorker } from '@/lib/store/worker-presence';
import { startTestApi, type TestApi } from '../http/testing/test-api';
import { deliverAlert } from './deliver-alert';
import { evaluateAlerts } from './evaluate-alerts';

const SILENT = new Logger(() => () => undefined);

let api: TestApi;
let receiver: Served;
let received: Request[];
let status: number;

beforeAll(async () => {
  api = await startTestApi();
  receiver = await serve((request) => {
    received.push(request);
    return { status, headers: { location: '/elsewhere' }, body: '' };
  });
});
afterAll(() => Promise.all([api.close(), receiver.stop()]));

beforeEach(async () => {
  [received, status] = [[], 200];
  await api.store.db.delete(webhooks);
  await api.store.db.delete(pipelines);
});

const addWebhook = (settings?: Partial<WebhookInput>) =>
  api.admin.call(createWebhook, { body: { name: 'on call', url: `${receiver.url}/hook`, ...settings } });
const deliveries = async () => (await api.admin.call(listWebhooks)).items[0]!.deliveries;

/** Lets four workers look at once, and the queue make one attempt at each delivery. Gives the bodies that arrived. */
async function turn(): Promise<Record<string, string>[]> {
  const { store } = api;
  const before = received.length;
  await Promise.all(range(4).map(() => evaluateAlerts(store)));
  await store.pool.query(`update ${QUEUE_SCHEMA}._private_jobs set run_at = now()`);
  const taskList = { deliver_alert: (payload: unknown) => deliverAlert(store, payload) };
  await runOnce({ pgPool: store.pool, schema: QUEUE_SCHEMA, taskList, noHandleSignals: true, logger: SILENT });
  return received.slice(before).map(({ body }) => JSON.parse(body.toString()));
}

const news = async () => (await turn()).map(({ kind, event }) => `${kind} ${event}`).sort();

test('a failure is sent once, signed, in words that Slack shows as text, and without row data', async () => {
  vi.stubEnv('INDEXLOOM_PUBLIC_URL', 'https://indexloom.example.com/');
  const { signingSecret } = await addWebhook();
  const pipeline = await addPipelineWithHistory(api.store, '<!channel> & co');
  const error = { code: 'key_not_unique', message: 'Two rows have the key "ada@example.com".' };
  const { id } = await pipeline.run('full', 'failed', { error });

  const [url, message] = [
    `https://indexloom.example.com/pipelines/${pipeline.id}`,
    `Full load #${id} failed. Several rows have the same key.`,
  ];
  expect(await turn().finally(vi.unstubAllEnvs)).toEqual([
    {
      text: `🔴 &lt;!channel&gt; &amp; co: ${message} <${url}|Open>`,
      ...{ event: 'firing', kind: 'failure', pipeline: { id: pipeline.id, name: '<!channel> & co' } },
      ...{ message, url, at: expect.any(String) },
    },
  ]);
  const [{ headers, body }] = received as [Request];
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  const key = Buffer.from(signingSecret.replace('whsec_', ''), 'base64');
  expect(headers['webhook-signature']).toBe(`v1,${createHmac('sha256', key).update(signed).digest('base64')}`);
  expect(await news()).toEqual([]);

  await pipeline.load('full', 'succeeded');
  expect([await news(), await news()]).toEqual([['failure recovered'], []]);
});

test('rejections, drift, lag and retained WAL each fire at the webhook’s thresholds, and recover', async () => {
  const { db } = api.store;
  await addWebhook({ lagSeconds: 10, walMegabytes: 1, kinds: ['rejections', 'drift', 'lag', 'wal'] });
  const pipeline = await addPipelineWithHistory(api.store);
  const live = await pipeline.load('live', 'running', { phase: 'following', createdAt: secondsAgo(60) });
  await pipeline.sample(live.id, { lagMs: 10_000, retainedWalBytes: 2 ** 20 });
  await pipeline.run('repair', 'failed');
  expect(await news()).toEqual([]);

  const scope = { pipelineId: pipeline.id, destination: 'out', entry: 'books' };
  await recordRejections(db, { ...scope, runId: live.id, generationId: 1, earlierVersionStays: false }, [
    { key: toKey(['1']), id: '1', code: 'bad_value', reason: 'No.' },
  ]);
  await pipeline.run('verify', 'drift', { target: { stale: 2 } });
  await pipeline.sample(live.id, { lagMs: 11_000, retainedWalBytes: 2 ** 21 });
  expect((await turn()).map(({ kind, message }) => `${kind}: ${message}`).sort()).toEqual([
    expect.stringMatching(/^drift: Verify #\d+ found 2 documents that differ from the source.$/),
    'lag: The index is 11 s behind the source.',
    'rejections: 1 document was rejected, so search lacks or misstates it.',
    'wal: The source retains 2 MB of WAL for this pipeline.',
  ]);

  await db.delete(rejections);
  await pipeline.run('repair', 'succeeded');
  await pipeline.sample(live.id, { lagMs: 0, retainedWalBytes: 0 });
  expect(await news()).toEqual(['drift recovered', 'lag recovered', 'rejections recovered', 'wal recovered']);
});

test('live sync that cannot deliver is a failure, until it can', async () => {
  await addWebhook();
  await registerWorker(api.store.db, {
    ...{ id: 'w', host: 'h', pid: 1, foreground: false },
    heartbeatAt: secondsAgo(-600),
  });
  const pipeline = await addPipelineWithHistory(api.store);
  const error = { code: 'engine_unreachable', message: 'The engine is away.' };
  const { id } = await pipeline.load('live', 'degraded', { phase: 'following', workerId: 'w', error });
  expect(await turn()).toMatchObject([{ message: 'Changes are not reaching every index. The engine is away.' }]);
  await api.store.db.update(runs).set({ status: 'running', error: null }).where(eq(runs.id, id));
  expect(await news()).toEqual(['failure recovered']);
});

test('the queue retries a delivery under one id until it is taken, and gives up after ten attempts', async () => {
  await addWebhook();
  const pipeline = await addPipelineWithHistory(api.store);
  await pipeline.run('full', 'failed');
  status = 503;
  await turn();
  await turn();
  expect(await deliveries()).toMatchObject([{ status: 'pending', attempts: 2, error: expect.stringContaining('503') }]);
  status = 200;
  await turn();
  expect(await deliveries()).toMatchObject([{ status: 'delivered', attempts: 3, error: null }]);
  expect(new Set(received.map(({ headers }) => headers['webhook-id'])).size).toBe(1);

  status = 503;
  await pipeline.load('full', 'succeeded');
  for (let turns = 0; turns < 11; turns++) await turn();
  expect((await deliveries())[0]).toMatchObject({ status: 'failed', attempts: 10 });
  expect(received).toHaveLength(13);
});

test('a late retry never follows the news of the recovery', async () => {
  await addWebhook();
  const pipeline = await addPipelineWithHistory(api.store);
  await pipeline.run('full', 'failed');
  status = 500;
  await turn();
  status = 200;
  await pipeline.load('full', 'succeeded');
  expect(await news()).toEqual(['failure recovered']);
  expect(await deliveries()).toMatchObject([{ status: 'delivered' }, { status: 'superseded' }]);
});

test('a webhook hears nothing while it is off, and of what is still wrong when it is on again', async () => {
  const { id, name } = await addWebhook();
  const setEnabled = (enabled: boolean) => api.admin.call(updateWebhook, { params: { id }, body: { name, enabled } });
  await (await addPipelineWithHistory(api.store)).run('full', 'failed');
  expect(await news()).toEqual(['failure firing']);
  await setEnabled(false);
  expect(await news()).toEqual([]);
  await setEnabled(true);
  expect(await news()).toEqual(['failure firing']);
});

test('the test button sends once, follows no redirect, and says what happened without the URL’s path', async () => {
  const params = { id: (await addWebhook()).id };
  expect(await api.admin.call(testWebhook, { params })).toMatchObject({ status: 'delivered', error: null });
  status = 307;
  expect(await api.admin.call(testWebhook, { params })).toMatchObject({
    status: 'failed',
    error: `${new URL(receiver.url).host} answered with status 307. Redirects are not followed: give the final URL.`,
  });
  await turn();
  expect(received.map(({ path, body }) => [path, JSON.parse(body.toString()).text])).toEqual(
    range(2).map(() => ['/hook', '🔔 A test alert from Indexloom.']),
  );
});
