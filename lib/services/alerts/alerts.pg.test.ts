import { createHmac } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { range } from 'es-toolkit';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { serve, type Request, type Served } from '@/lib/destinations/testing/serve';
import { waitFor } from '@/lib/local/testing';
import { createWebhook, listWebhooks, testWebhook, updateWebhook } from '@/lib/model/api/alerts';
import { deletePipeline } from '@/lib/model/api/pipelines';
import { toKey } from '@/lib/model/documents/document';
import type { WebhookInput } from '@/lib/model/monitoring/alert';
import { recordRejections } from '@/lib/store/generations/rejections';
import { registerWorker } from '@/lib/store/runs/workers';
import { alertDeliveries, webhooks } from '@/lib/store/schema/monitoring';
import { pipelines } from '@/lib/store/schema/pipelines';
import { rejections, runs, workers } from '@/lib/store/schema/runs';
import { addPipelineWithHistory, secondsAgo } from '@/lib/store/testing/history';
import { startTestApi, type TestApi } from '../http/testing/test-api';
import { sendAlerts } from './send-alerts';

let api: TestApi;
let receiver: Served;
let received: Request[];
let status: number;
let answering: Promise<void> | undefined;

beforeAll(async () => {
  api = await startTestApi();
  receiver = await serve(async (request) => {
    received.push(request);
    await answering;
    return { status, headers: { location: '/elsewhere' }, body: '' };
  });
});
afterAll(() => Promise.all([api.close(), receiver.stop()]));

beforeEach(async () => {
  [received, status, answering] = [[], 200, undefined];
  await api.store.db.delete(webhooks);
  await api.store.db.delete(pipelines);
  await api.store.db.delete(workers);
});

const addWebhook = (settings?: Partial<WebhookInput>) =>
  api.admin.call(createWebhook, { body: { name: 'on call', url: `${receiver.url}/hook`, ...settings } });
const deliveries = async () => (await api.admin.call(listWebhooks)).items[0]!.deliveries;

/** Ends every wait for a retry, and lets four processes look at once. Gives the bodies that arrived. */
async function turn(): Promise<Record<string, string>[]> {
  const before = received.length;
  await api.store.db.update(alertDeliveries).set({ nextAttemptAt: secondsAgo(1) });
  await Promise.all(range(4).map(() => sendAlerts(api.store)));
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

test('a delivery is retried under one id until it is taken, and given up after ten attempts', async () => {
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

test('with no worker alive, that is told once, and a retry waits for its time', async () => {
  await addWebhook();
  const pipeline = await addPipelineWithHistory(api.store);
  await pipeline.load('live', 'running', { phase: 'following', createdAt: secondsAgo(600) });
  status = 503;
  expect(await turn()).toMatchObject([{ event: 'firing', message: expect.stringContaining('No worker') }]);
  await api.store.db.update(alertDeliveries).set({ attempts: 7 });
  await turn();
  const [delivery] = await api.store.db.select().from(alertDeliveries);
  expect((delivery!.nextAttemptAt.getTime() - Date.now()) / 3_600_000).toBeCloseTo(0.83, 1);
  await sendAlerts(api.store);
  expect(received).toHaveLength(2);

  status = 200;
  expect([await news(), await news()]).toEqual([['failure firing'], []]);
});

test('an attempt whose process died is made again when its lease has ended', async () => {
  await addWebhook();
  await (await addPipelineWithHistory(api.store)).run('full', 'failed');
  status = 503;
  await turn();
  const leaseEnded = (seconds: number) =>
    api.store.db.update(alertDeliveries).set({ leasedUntil: secondsAgo(seconds) });
  await leaseEnded(-60);
  expect(await news()).toEqual([]);
  await leaseEnded(1);
  expect(await news()).toEqual(['failure firing']);
});

test('a recovery does not overtake the alert that is still on its way', async () => {
  await addWebhook();
  const pipeline = await addPipelineWithHistory(api.store);
  await pipeline.run('full', 'failed');
  let answer!: () => void;
  answering = new Promise((resolve) => (answer = resolve));
  const firing = sendAlerts(api.store);
  await waitFor(() => received.length === 1);
  answering = undefined;
  await pipeline.load('full', 'succeeded');
  const meanwhile = await news();
  answer();
  await firing;
  expect([meanwhile, await news()]).toEqual([[], ['failure recovered']]);
});

test('deleting a pipeline closes its alert once, and no other', async () => {
  await addWebhook();
  const add = () => addPipelineWithHistory(api.store);
  const [deleted, kept, quiet] = [await add(), await add(), await add()];
  for (const pipeline of [deleted, kept]) await pipeline.run('full', 'failed');
  expect(await news()).toEqual(['failure firing', 'failure firing']);
  for (const { params } of [deleted, quiet]) await api.admin.call(deletePipeline, { params });
  const pipeline = { id: deleted.id, name: deleted.name };
  expect([await turn(), await turn()]).toMatchObject([
    [{ event: 'recovered', kind: 'failure', pipeline, message: 'Closed: the pipeline was deleted.' }],
    [],
  ]);
});

test('a double click adds one webhook', async () => {
  const body = { name: 'on call', url: receiver.url };
  const replies = await Promise.all(range(3).map(() => api.admin.send(createWebhook, { body })));
  expect(replies.map((reply) => reply.status).sort()).toEqual([201, 409, 409]);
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
