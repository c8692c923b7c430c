/** The Meilisearch that the tests have knows no embedders, so a proxy keeps that one setting as later versions do. */
import { beforeEach, expect, test, vi } from 'vitest';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { meilisearch } from '@/lib/model/engines/meilisearch/meilisearch';
import { opensearch } from '@/lib/model/engines/opensearch/opensearch';
import { typesense } from '@/lib/model/engines/typesense/typesense';
import { WRITES } from './testing/fault-proxy';
import { NEVER, useWriters } from './testing/writer-fixture';
import { revealSecrets } from './with-secrets';

const { servers, index } = useWriters('meilisearch');
const KEY = 'sk-very-secret';
const REST = { source: 'rest', url: 'https://embed.example.com', headers: { 'X-Auth': { env: 'EMBED_KEY' } } };
const embedding = (embedders: JsonObject) => ({ options: { meilisearch: { settings: { embedders } } } });

let embedders: JsonObject | undefined;

beforeEach(() => {
  embedders = undefined;
  vi.stubEnv('EMBED_KEY', `Bearer ${KEY}`);
  servers.proxy.inject(/^PATCH .*\/settings$/, (request, forward) => {
    const { embedders: sent, ...rest } = JSON.parse(request.body.toString());
    embedders = sent;
    return forward({ ...request, body: Buffer.from(JSON.stringify(rest)) });
  });
  servers.proxy.inject(/^GET .*\/settings$/, async (_, forward) => {
    const reply = await forward();
    return { ...reply, body: JSON.stringify({ ...JSON.parse(reply.body.toString()), embedders }) };
  });
  return () => vi.unstubAllEnvs();
});

test('the engine gets the value, and neither the plan, the index as inspected, nor the notes have it', async () => {
  const { create, writer, name, plan, planWith } = index(embedding({ default: REST }), { dataMode: 'append' });
  await create();
  expect(embedders).toEqual({ default: { ...REST, headers: { 'X-Auth': `Bearer ${KEY}` } } });
  const existing = await writer.inspect(name);
  expect(meilisearch.diff(plan.mapping, existing!.mapping)).toEqual([]);

  const { notes } = planWith(embedding({ default: REST, other: { source: 'openAi', apiKey: KEY } }), existing);
  expect(notes).toContain(
    'The existing index keeps settings.embedders.other.apiKey as unset; the mapping has "[hidden]".',
  );
  expect(JSON.stringify([plan, existing, notes])).not.toContain(KEY);
});

test("a secret is taken out of the engine's refusal of a mapping, and of a document", async () => {
  const { create, writer, target, upsert } = index(embedding({ default: REST }));
  await create();
  const body = JSON.stringify({ code: 'vector_embedding_error', message: `Incorrect API key ${KEY}` });
  for (const pattern of [WRITES, /^POST \/indexes$/]) servers.proxy.inject(pattern, () => ({ status: 400, body }));
  for (const call of [() => writer.write(target, [upsert(1)], NEVER), () => writer.create(target.plan, 'token')]) {
    const error = await call().catch((thrown: Error) => thrown);
    expect(error).toMatchObject({ report: { message: expect.stringContaining('Incorrect API key [hidden]') } });
    expect(JSON.stringify([error, (error as Error).stack])).not.toContain(KEY);
  }
});

test('a swap carries no secret to another address, and keeps nothing of an embedder that was removed', async () => {
  const { create, stage, plan, planWith } = index(embedding({ default: REST }));
  await create();
  const live = { default: { ...(embedders!.default as JsonObject), dimensions: 3 } };
  const moved = { source: 'rest', url: 'https://elsewhere.example.com' };
  const restage = (wanted: JsonObject, written?: JsonObject) => {
    embedders = live;
    return stage([], planWith(embedding(wanted)), { written });
  };
  await restage({ default: moved }, plan.mapping);
  expect(JSON.stringify(embedders)).not.toContain(KEY);
  await restage({}, plan.mapping);
  expect(embedders).toEqual({});
  await expect(restage({ default: { url: moved.url } })).rejects.toMatchObject({ code: 'hidden_setting' });
  await restage({ default: { source: 'ollama', model: 'small' } }, plan.mapping);
  expect(embedders).toEqual({ default: { source: 'ollama', model: 'small' } });
});

test("removing the mapping's last embedder in place removes that one alone", async () => {
  const { create, writer, plan, planWith } = index(embedding({ default: REST }));
  await create();
  await writer.tune(plan, planWith({ options: undefined }));
  expect(embedders).toEqual({ default: null });
});

test('a swap takes along the vectors of the documents that have not changed', async () => {
  const { create, stage, upsert, plan } = index(embedding({ default: REST }), { gzip: false });
  await create();
  const _vectors = { default: { embeddings: [[0.5, 1]], regenerate: true } };
  const results = ['1', '2'].map((_id) => ({ _id, title: `thing ${_id}`, _vectors }));
  servers.proxy.inject(/\/fetch$/, ({ body }) => ({
    status: 200,
    body: JSON.stringify({ results: body.includes('"retrieveVectors":true') ? results : [] }),
  }));
  let sent = '';
  servers.proxy.inject(WRITES, (request, forward) => {
    sent += request.body;
    return forward({ ...request, body: Buffer.from('{"_id":"1"}') });
  });
  await stage([upsert(1), upsert(2, { title: 'changed' }), upsert(3)], plan, { written: plan.mapping });
  expect(
    sent
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)._vectors),
  ).toEqual([_vectors, undefined, undefined]);
});

test('vectors that the mapping supplies are left out of comparisons', async () => {
  const own = index({
    fields: [{ name: '_vectors', kind: 'object', fields: [{ name: 'v', type: 'vector', dimensions: 2 }] }],
  });
  expect(await own.writer.alteredFields!(own.target)).toEqual(['_vectors']);
  expect(await own.writer.alteredFields!(index().target)).toBeUndefined();
});

test("an unset variable is named, and Indexloom's own are never read", async () => {
  const env = { INDEXLOOM_SECRET: 'hush' };
  await expect(revealSecrets({ a: { apiKey: { env: 'ABSENT' } } }, { env })).rejects.toThrow(
    'ABSENT is not set, and the option a.apiKey is taken from it.',
  );
  await expect(revealSecrets({ a: { env: 'INDEXLOOM_SECRET' } }, { env })).rejects.toMatchObject({
    code: 'unset_variable',
  });
});

test('references pass through the mappings of the other engines, and honest look-alikes are left alone', async () => {
  const reference = { env: 'EMBED_KEY' };
  const options = {
    opensearch: { settings: { connector: { credential: { key: reference } } }, mappings: { _meta: { env: 'prod' } } },
    typesense: { fields: [{ name: 'v', embed: { model_config: { api_key: reference } } }], metadata: { env: 'prod' } },
  };
  const fields = [{ name: 'headers', type: 'keyword' as const }];
  const target = { name: 't', destination: { connection: 'search' }, entries: [{ table: 't', options, fields }] };
  const sent = (engine: typeof opensearch) => revealSecrets(engine.plan(target).mapping, { env: { EMBED_KEY: KEY } });
  expect(await sent(opensearch)).toMatchObject({
    settings: { 'connector.credential.key': KEY },
    mappings: { _meta: { env: 'prod' }, properties: { headers: { type: 'keyword' } } },
  });
  expect(await sent(typesense)).toMatchObject({
    fields: [{ name: 'headers' }, { embed: { model_config: { api_key: KEY } } }],
    metadata: { env: 'prod' },
  });
});
