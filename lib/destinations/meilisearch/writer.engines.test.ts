import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { PassingError } from '@/lib/model/errors';
import { WRITES } from '../testing/fault-proxy';
import { changeTasks, dropReply, dropRequest, refuse, slowTasks } from '../testing/faults';
import type { Field } from '../testing/typesense/schema';
import { NEVER, useWriters } from '../testing/writer-fixture';

const { servers, index, open, prefix } = useWriters('meilisearch');
const POLLS = /^GET \/tasks\?uids=/;
const writes = () => servers.proxy.seen.filter((request) => WRITES.test(request)).length;

test('a batch is gzipped unless the destination says not to, and an illegal id is never sent', async () => {
  for (const gzip of [undefined, false]) {
    const { create, upsert, send, ids } = index({}, { gzip });
    await create();
    const bodies: Buffer[] = [];
    servers.proxy.inject(WRITES, (request, forward) => (bodies.push(request.body), forward()), 1);
    expect((await send([upsert('a/b'), upsert(1)])).rejected).toMatchObject([{ id: 'a/b', code: 'invalid_id' }]);
    expect(String(gzip === false ? bodies[0] : gunzipSync(bodies[0]!))).toBe('{"_id":"1","title":"thing 1"}\n');
    expect(await ids()).toEqual(['1']);
  }
});

test('several tasks are queued at once, and each is sent once although polls fail', async () => {
  const { create, upsert, send, ids, retries } = index({}, { batchSize: 2, concurrency: 3 });
  await create();
  servers.proxy.reset();
  servers.proxy.inject(POLLS, dropRequest, 1);
  servers.proxy.inject(POLLS, refuse(503), 1);
  servers.proxy.inject(
    POLLS,
    slowTasks(() => writes() < 3),
  );
  expect(await send(range(6).map((id) => upsert(id)))).toMatchObject({ rejected: [], uncertain: false });
  expect(retries.map(({ retry }) => retry)).toEqual([1, 2]);
  expect(writes()).toBe(3);
  expect(await ids()).toHaveLength(6);
});

test('when polls keep failing the write fails for now, without being sent again', async () => {
  const { create, upsert, send } = index({}, { maxRetries: 1 });
  await create();
  servers.proxy.inject(POLLS, dropRequest);
  await expect(send([upsert(1)])).rejects.toBeInstanceOf(PassingError);
  expect(writes()).toBe(1);
});

test('a task that outlasts taskTimeoutMs, or whose wait is cancelled, is neither resent nor cancelled', async () => {
  const patient = index();
  await patient.create();
  const { upsert, send, ids, target } = patient;
  servers.proxy.inject(
    POLLS,
    slowTasks(() => true),
  );
  const hasty = open({ taskTimeoutMs: 100 }).write(target, [upsert(1)], NEVER);
  await expect(hasty).rejects.toMatchObject({
    code: 'task_timeout',
    message: expect.stringContaining('may still finish'),
  });

  const run = new AbortController();
  const polls = servers.proxy.seen.length;
  const sending = send([upsert(2)], target, run.signal).catch((error) => error);
  await expect.poll(() => servers.proxy.seen.slice(polls).some((request) => POLLS.test(request))).toBe(true);
  run.abort(new Error('cancelled'));
  expect(await sending).toBe(run.signal.reason);
  expect(writes()).toBe(2);
  expect(servers.proxy.seen.join()).not.toContain('/tasks/cancel');
  await expect.poll(ids).toEqual(['1', '2']);
});

test('without waitForTasks a write ends once it is accepted', async () => {
  const { create, upsert, send, ids } = index({}, { waitForTasks: false, dataMode: 'append' });
  await create();
  servers.proxy.reset();
  await send([upsert(1)]);
  expect(servers.proxy.seen.filter((request) => POLLS.test(request))).toEqual([]);
  await expect.poll(ids).toEqual(['1']);
});

test("a task that fails for no document's fault shows Meilisearch's own error", async () => {
  const { writer, name, send, upsert } = index();
  await servers.engine.call('POST', `/indexes/${name}/documents?primaryKey=other`, [{ other: 1 }]);
  await expect(send([upsert(1)])).rejects.toMatchObject({
    code: 'task_failed',
    message: expect.stringContaining('already has a primary key'),
  });

  const refused = index({ options: { meilisearch: { settings: { rankingRules: ['nonsense'] } } } });
  await expect(writer.create(refused.plan, 'token')).rejects.toMatchObject({
    message: expect.stringContaining('nonsense'),
  });
  expect(await servers.engine.indexes(refused.name)).toEqual([]);
});

test('a task that someone cancels fails the write, and names the cancellation', async () => {
  const { create, upsert, send } = index();
  await create();
  servers.proxy.inject(
    POLLS,
    changeTasks(() => ({ status: 'canceled', canceledBy: 77 })),
  );
  await expect(send([upsert(1)])).rejects.toMatchObject({
    code: 'task_cancelled',
    message: expect.stringContaining('cancelled by task 77'),
  });
  expect(writes()).toBe(1);
});

test('an index deleted just before a batch arrives is reported missing, and the one that the batch made is removed', async () => {
  const { create, upsert, send, name } = index();
  await create();
  servers.proxy.inject(WRITES, async (_, forward) => servers.engine.dropAll(name).then(() => forward()));
  await expect(send([upsert(1)])).rejects.toMatchObject({ code: 'index_missing' });
  expect(await servers.engine.indexes(name)).toEqual([]);
});

test('settings made in the engine carry over, and flags that were removed do not', async () => {
  const { create, stage, swap, plan, planWith, name } = index({
    fields: [{ name: 'title', type: 'text', sortable: true }],
  });
  const settings = () => servers.engine.call('GET', `/indexes/${name}/settings`);
  await create();
  await servers.engine.call('PATCH', `/indexes/${name}/settings`, {
    synonyms: { shoe: ['boot'] },
    rankingRules: ['typo'],
  });
  const next = planWith({ fields: [{ name: 'title', type: 'text', facet: true }] });
  await swap(await stage([], next, { written: plan.mapping }));
  expect(await settings()).toMatchObject({
    synonyms: { shoe: ['boot'] },
    rankingRules: ['typo'],
    sortableAttributes: [],
    filterableAttributes: ['title'],
  });
  await swap(await stage([], next));
  expect(await settings()).toHaveProperty('synonyms', {});
});

test('a swap is not repeated while it waits in the queue, nor skipped because the live index was made anew', async () => {
  const { create, stage, upsert, writer, name, titles } = index();
  const staging = await stage([upsert(1, { title: 'new' })]);
  await create([upsert(2, { title: 'made during the load' })]);
  const busy = index();
  await busy.create();
  const work = range(5000).map((id) => busy.upsert(id));
  servers.proxy.inject(/^POST \/swap-indexes/, async (request, forward) => {
    if (!request.body.includes(name)) return forward();
    await open().write(
      { ...busy.target, plan: { ...busy.plan, destination: { connection: 'search', waitForTasks: false } } },
      work,
      NEVER,
    );
    return dropReply(request, forward);
  });
  const swap = await writer.planSwap(name, staging.name);
  await expect(writer.activate(swap)).rejects.toBeInstanceOf(PassingError);
  await writer.activate(swap);
  expect(await titles()).toEqual(['new']);
});

test('a key with the documented permissions, limited to its indexes, swaps once; a search key and a wrong one fail the test', async () => {
  const withKey = async (actions: string[], indexes: string[]) => {
    const { key } = await servers.engine.call<{ key: string }>('POST', '/keys', { actions, indexes, expiresAt: null });
    onTestFinished(() => servers.engine.call<void>('DELETE', `/keys/${key}`));
    return open({}, { name: 'search', type: 'meilisearch', url: servers.proxy.url, apiKey: key });
  };
  const limited = await withKey(
    ['documents.*', 'indexes.*', 'settings.*', 'tasks.get', 'search'],
    [`${prefix}*`, 'indexloom_test_*'],
  );
  expect((await limited.test()).ok).toBe(true);
  const { stage, upsert, name, titles } = index();
  for (const title of ['first', 'second']) {
    const staging = await stage([upsert(1, { title })]);
    servers.proxy.inject(/^POST \/swap-indexes/, dropReply, 1);
    const swap = await limited.planSwap(name, staging.name);
    await expect(limited.activate(swap)).rejects.toBeInstanceOf(PassingError);
    await limited.activate(swap);
    await limited.activate(swap);
    expect(await titles()).toEqual([title]);
  }

  const reader = await withKey(['search', 'tasks.get'], ['*']);
  expect((await reader.test()).steps.map(({ status }) => status)).toEqual(['ok', 'ok', 'failed']);
  const { steps } = await open(
    {},
    { name: 'search', type: 'meilisearch', url: servers.engine.url, apiKey: 'wrong' },
  ).test();
  expect(steps[1]).toMatchObject({ status: 'failed', message: expect.stringContaining('invalid_api_key') });
});

/** The Meilisearch of the tests has no embedders, so a task fails as later versions document, by what was sent. */
function failTasks(errorFor: (sent: string) => { code: string; message: string } | false) {
  let error: ReturnType<typeof errorFor> = false;
  servers.proxy.reset();
  servers.proxy.inject(WRITES, (request, forward) => {
    error = errorFor(request.body.toString());
    return forward(
      error
        ? { ...request, headers: { ...request.headers, 'content-type': 'application/json' }, body: Buffer.from('[]') }
        : request,
    );
  });
  servers.proxy.inject(
    POLLS,
    changeTasks(() => (error ? { status: 'failed', error } : {})),
  );
}

test("a document that an embedder's template or service cannot take is rejected, and an outage blames none", async () => {
  const { create, upsert, send, ids, retries } = index({}, { gzip: false, maxRetries: 1 });
  await create();
  const embedding = (message: string) => ({ code: 'vector_embedding_error', message });
  failTasks(
    (sent) => sent.includes('thing 1') && { code: 'invalid_document_fields', message: 'missing field in document' },
  );
  expect((await send([upsert(0), upsert(1)])).rejected).toMatchObject([{ id: '1', code: 'invalid_document_fields' }]);
  expect(retries).toEqual([]);

  failTasks(() => writes() === 1 && embedding('could not reach embedding server'));
  expect((await send([upsert(2)])).rejected).toEqual([]);
  failTasks((sent) => sent.includes('thing 4') && embedding('sent a bad request to embedding server'));
  expect((await send([upsert(3), upsert(4)])).rejected).toMatchObject([{ id: '4', code: 'vector_embedding_error' }]);
  expect(retries).toHaveLength(2);
  failTasks(() => embedding('could not reach embedding server'));
  await expect(send([upsert(5), upsert(6)])).rejects.toBeInstanceOf(PassingError);
  expect(await ids()).toEqual(['0', '2', '3']);
});

test('only the facets that granular rules allow are asked for', async () => {
  const fields = ['colour', 'size', 'brand_id'].map((name) => ({ name, type: 'keyword' as const, facet: true }));
  const { create, writer, target } = index({ fields });
  await create();
  const filterableAttributes = [
    { attributePatterns: ['*_id'], features: { filter: { equality: false, comparison: false } } },
    { attributePatterns: ['col*', 'brand_id'] },
  ];
  servers.proxy.inject(/^GET .*\/settings$/, () => ({ status: 200, body: JSON.stringify({ filterableAttributes }) }));
  expect((await writer.search(target, { query: '', limit: 1, detailed: true })).facets).toEqual([
    { field: 'colour', values: [] },
  ]);
});

test('a long that a filter would take for its neighbour is rejected, and cannot be made filterable afterwards', async () => {
  const fields = (filterable: boolean): Field[] => [
    { name: 'tenant', type: 'long', filterable: true },
    { name: 'serial', type: 'long', filterable },
  ];
  const { create, upsert, send, writer, plan, planWith, ids } = index({ fields: fields(false) });
  await create();
  const { rejected } = await send([
    upsert(1, '{"tenant":9007199254740993}'),
    upsert(2, '{"tenant":-9007199254740992}'),
    upsert(3, '{"tenant":9007199254740991,"serial":9007199254740993}'),
  ]);
  const rejection = { field: 'tenant', reason: expect.stringContaining('`keyword`') };
  expect([rejected, await ids()]).toMatchObject([[rejection, rejection], ['3']]);
  await expect(writer.tune(plan, planWith({ fields: fields(true) }))).rejects.toThrow(
    '"serial" has values beyond 2^53',
  );
});

test('compose.yaml starts a version that has embedders and gives their vectors by id', () => {
  const minor = /meilisearch:v1\.(\d+)/.exec(
    readFileSync(new URL('../../../compose.yaml', import.meta.url), 'utf8'),
  )?.[1];
  expect(Number(minor)).toBeGreaterThanOrEqual(14);
});
