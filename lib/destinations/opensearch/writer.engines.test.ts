import { range } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { uniqueName } from '@/lib/local/testing';
import { startFaultProxy, WRITES } from '../testing/fault-proxy';
import { dropReply, refuseHalfTheItems } from '../testing/faults';
import { privateAuthority } from '../testing/private-authority';
import { NEVER, useWriters } from '../testing/writer-fixture';

const { servers, index, open } = useWriters('opensearch');

async function settingsOf(name: string): Promise<Record<string, string>> {
  const reply = await servers.engine.call<Record<string, { settings: Record<string, string> }>>(
    'GET',
    `/${name}/_settings?flat_settings`,
  );
  return Object.values(reply)[0]!.settings;
}

test('refresh and replicas are off while a staging index fills, and back before the swap', async () => {
  const { writer, plan, name } = index({}, { replicas: 2, refreshInterval: '7s' });
  const staging = { plan, name: writer.stagingName(name, 'token'), staging: true };
  await writer.createStaging(plan, staging.name);
  expect(await settingsOf(staging.name)).toMatchObject({
    'index.refresh_interval': '-1',
    'index.number_of_replicas': '0',
  });
  await open().refresh(staging, NEVER);
  expect(await settingsOf(staging.name)).toMatchObject({
    'index.refresh_interval': '7s',
    'index.number_of_replicas': '2',
  });
});

test('settings and aliases made in the engine carry over, and those that Indexloom no longer writes do not', async () => {
  const { create, stage, swap, writer, plan, planWith, name } = index({
    options: { opensearch: { settings: { index: { max_terms_count: 77 } } } },
  });
  await create();
  await servers.engine.call('PUT', `/${name}/_settings`, { max_result_window: 123, refresh_interval: '9s' });
  await servers.engine.call('PUT', `/${(await writer.inspect(name))?.physicalName}/_alias/${name}_mine`);
  const next = planWith({ options: undefined });
  await swap(await stage([], next, { written: plan.mapping }));
  const carried = await settingsOf(`${name}_mine`);
  expect(carried).toMatchObject({ 'index.max_result_window': '123', 'index.refresh_interval': '9s' });
  expect(carried).not.toHaveProperty(['index.max_terms_count']);

  await swap(await stage([], next));
  const recreated = await settingsOf(name);
  expect(recreated).toMatchObject({ 'index.number_of_replicas': '1' });
  expect(Object.keys(recreated).filter((key) => /max_result_window|refresh_interval/.test(key))).toEqual([]);
});

test('an index that was there first is extended and written in place, and is replaced in one step', async () => {
  const { stage, upsert, send, writer, plan, name, titles, target } = index();
  await servers.engine.call('PUT', `/${name}`, {});
  await writer.extend(plan, (await writer.inspect(name))!);
  await send([upsert(1, { title: 'in place' })]);
  await writer.refresh(target, NEVER);
  expect(await titles()).toEqual(['in place']);

  const staging = await stage([upsert(2, { title: 'swapped' })], plan, {});
  servers.proxy.reset();
  await writer.activate(await writer.planSwap(name, staging.name));
  expect(servers.proxy.seen.filter((request) => !request.startsWith('GET'))).toEqual(['POST /_aliases']);
  expect(await titles()).toEqual(['swapped']);
  expect(await servers.engine.indexes(name)).toEqual([staging.name]);
});

test('of a bulk request with a 429 for some items, only those are sent again', async () => {
  const { create, upsert, send, ids, retries, name } = index();
  await create();
  servers.proxy.inject(WRITES, refuseHalfTheItems, 2);
  expect(await send(range(8).map((id) => upsert(id)))).toMatchObject({ rejected: [], uncertain: false });
  expect(retries.map(({ error }) => /put off (\d)/.exec(error.message)?.[1])).toEqual(['4', '2']);
  expect(await ids()).toHaveLength(8);
  const { hits } = await servers.engine.call<{ hits: { hits: { _version: number }[] } }>('POST', `/${name}/_search`, {
    version: true,
  });
  expect(hits.hits.map((hit) => hit._version)).toEqual(Array(8).fill(1));
});

test('rows without a key are not added twice by a retry, and one long id does not fail the others', async () => {
  const { create, upsert, send, ids } = index({ key: [] });
  await create();
  servers.proxy.inject(WRITES, dropReply, 1);
  const { rejected } = await send([upsert(''), upsert(''), upsert('x'.repeat(513))]);
  expect(rejected).toMatchObject([{ code: 'invalid_id' }]);
  expect(await ids()).toHaveLength(2);
});

test('a missing ingest pipeline fails the request, and a write block is waited out; a failed processor rejects its document', async () => {
  const ingestPipeline = uniqueName();
  const { create, upsert, send, writer, target, titles, name, retries } = index({}, { ingestPipeline });
  await create();
  await expect(send([upsert(1)])).rejects.toMatchObject({
    code: 'engine_refused',
    message: expect.stringContaining(ingestPipeline),
  });

  const processors = [
    { fail: { if: "ctx.title == 'bad'", message: 'no bad titles' } },
    { uppercase: { field: 'title' } },
  ];
  await servers.engine.call('PUT', `/_ingest/pipeline/${ingestPipeline}`, { processors });
  onTestFinished(async () => void (await servers.engine.call('DELETE', `/_ingest/pipeline/${ingestPipeline}`)));
  const { rejected } = await send([upsert(1, { title: 'bad' }), upsert(2, { title: 'good' })]);
  expect(rejected).toMatchObject([{ id: '1', reason: 'no bad titles' }]);
  await writer.refresh(target, NEVER);
  expect(await titles()).toEqual(['GOOD']);

  await servers.engine.call('PUT', `/${name}/_settings`, { 'blocks.write': true });
  const sending = send([upsert(3)]);
  await expect.poll(() => retries[0]?.error.message).toContain('blocks writes for now');
  await servers.engine.call('PUT', `/${name}/_settings`, { 'blocks.write': false });
  expect(await sending).toMatchObject({ rejected: [], uncertain: false });
});

test('TLS trusts the given authority and no other, and the password is sent but never shown', async () => {
  const [right, wrong] = await Promise.all([privateAuthority(), privateAuthority()]);
  const gate = await startFaultProxy(servers.engine.url, { key: right.key, cert: right.cert });
  onTestFinished(() => gate.stop());
  gate.inject(/./, ({ headers }, forward) => {
    const given = Buffer.from(headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
    return given === 'writer:pä:ss word' ? forward() : { status: 401, body: `Unauthorized: ${given}` };
  });
  const tryWith = (settings: object) =>
    open(
      {},
      { name: 'search', type: 'opensearch', url: gate.url, username: 'writer', password: 'pä:ss word', ...settings },
    ).test();

  expect((await tryWith({ ca: right.ca })).ok).toBe(true);
  expect((await tryWith({ tlsVerify: false })).ok).toBe(true);
  for (const ca of [wrong.ca, undefined]) expect((await tryWith({ ca })).steps[0]?.message).toContain('is not trusted');
  const { steps } = await tryWith({ ca: right.ca, password: 'mistaken' });
  expect(steps[1]).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('(401: Unauthorized: writer:[hidden])'),
  });
  expect((await tryWith({ url: servers.proxy.url.replace('http', 'https') })).steps[0]?.remedy).toContain(
    'http:// or https://',
  );
});

const json = (status: number, reply: object) => ({ status, body: JSON.stringify(reply) });

test('a cluster that balances three zones is tested and loaded with a copy in each', async () => {
  const reason =
    'Validation Failed: 1: expected total copies needs to be a multiple of total awareness attributes [3];';
  servers.proxy.inject(/^PUT /, ({ body }, forward) => {
    const { settings, index: changed = { number_of_replicas: 1, ...settings } } = JSON.parse(body.toString());
    const isUnbalanced = (settings || 'number_of_replicas' in changed) && !body.equals(Buffer.from('{}'));
    return isUnbalanced && (Number(changed.number_of_replicas ?? 1) + 1) % 3
      ? json(400, { error: { type: 'illegal_argument_exception', reason } })
      : forward();
  });
  expect((await open().test()).ok).toBe(true);
  for (const [replicas, expected] of [
    [undefined, '2'],
    [5, '5'],
  ] as const) {
    const staging = await index({}, { replicas }).stage([]);
    expect(await settingsOf(staging.name)).toMatchObject({ 'index.number_of_replicas': expected });
    expect(await settingsOf(staging.name)).not.toHaveProperty(['index.refresh_interval']);
  }
  await expect(index({}, { replicas: 1 }).stage([])).rejects.toThrow('awareness attributes');
});

test('an ISM policy goes to the new index with the swap, and not before', async () => {
  const { create, stage, swap, writer, name } = index();
  await create();
  const policies = new Map([[(await writer.inspect(name))!.physicalName, 'nightly']]);
  servers.proxy.inject(/ \/_plugins\/_ism\//, ({ method, path, body }) => {
    const physical = path.split('/').at(-1)!;
    if (method === 'GET') return json(200, { [physical]: { policy_id: policies.get(physical) ?? null } });
    policies.set(physical, JSON.parse(body.toString()).policy_id);
    return json(200, { updated_indices: 1, failures: false, failed_indices: [] });
  });
  const staging = await stage([]);
  expect(policies.has(staging.name)).toBe(false);
  await swap(staging);
  expect(policies.get(staging.name)).toBe('nightly');
});

test("a pipeline's outputs, vectors and what `_source` leaves out are not compared; after a script nothing is", async () => {
  const { create, writer, target, name } = index({
    fields: [
      { name: 'title', type: 'text' },
      { name: 'body', type: 'text' },
      { name: 'note', type: 'text' },
    ],
    options: { opensearch: { mappings: { _source: { includes: ['title', 'body'], excludes: ['body'] } } } },
  });
  await create();
  expect(await writer.alteredFields!(target)).toEqual(['body', 'note']);

  // No plugin that embeds is packaged, so these are the documented replies.
  const mappings = { properties: { parts: { properties: { at: { type: 'knn_vector', dimension: 3 } } } } };
  servers.proxy.inject(/flat_settings/, () =>
    json(200, { [name]: { mappings, settings: { 'index.default_pipeline': 'outer' } } }),
  );
  const inner: object[] = [
    { rename: { field: 'a', target_field: 'b', on_failure: [{ set: { field: 'why.{{x}}' } }] } },
  ];
  servers.proxy.inject(/_ingest/, () =>
    json(200, {
      outer: {
        processors: [{ text_embedding: { field_map: { title: 'v', o: { t: 'w' } } } }, { pipeline: { name: 'inner' } }],
      },
      inner: { processors: inner },
    }),
  );
  expect(await writer.alteredFields!(target)).toEqual(['parts.at', 'v', 'o.w', 'a', 'b', 'why.*']);
  inner.push({ script: { source: 'ctx.clear()' } });
  expect(await writer.alteredFields!(target)).toContain('*');
});
