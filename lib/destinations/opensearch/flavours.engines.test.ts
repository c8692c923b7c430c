import { hash } from 'node:crypto';
import { devNull } from 'node:os';
import aws4 from 'aws4';
import { pick, range } from 'es-toolkit';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { uniqueName } from '@/lib/local/testing/test-database';
import type { Reply } from '../testing/serve';
import { elasticsearch } from '@/lib/model/engines/opensearch/opensearch';
import { createSender } from '../sender';
import { startElasticsearchProxy } from '../testing/elasticsearch-proxy';
import { WRITES, type Fault } from '../testing/fault-proxy';
import { refuse, refuseHalfTheItems } from '../testing/faults';
import { NEVER, useWriters } from '../testing/writer-fixture';

const { servers, index, open, prefix } = useWriters('elasticsearch');
const plain = useWriters('opensearch');

test('Elasticsearch takes vectors and options of its own, and gives vectors to a reader but not to a comparison', async () => {
  const options = { opensearch: { analyzer: 'french' }, elasticsearch: { analyzer: 'english' } };
  const { create, upsert, writer, plan, planWith, name, target, scan } = index({
    fields: [
      { name: 'title', type: 'text', options },
      { name: 'embedding', type: 'vector', dimensions: 3 },
    ],
    options: { elasticsearch: { settings: { max_result_window: 77 } } },
  });
  expect(plan.mapping).toMatchObject({
    settings: { max_result_window: 77 },
    mappings: { properties: { title: { analyzer: 'english' }, embedding: { type: 'dense_vector', dims: 3 } } },
  });
  await create([upsert(1, { title: 'a', embedding: [0, 1, 0] })]);
  expect(elasticsearch.diff(plan.mapping, (await writer.inspect(name))!.mapping)).toEqual([]);
  expect(await writer.alteredFields!(target)).toEqual(['embedding']);
  expect(await scan()).toEqual([{ id: '1', body: '{"title":"a"}' }]);
  const read = [];
  for await (const page of writer.read(name, { signal: NEVER })) read.push(...page);
  expect(read.map(({ body }) => JSON.parse(body))).toEqual([{ title: 'a', embedding: [0, 1, 0] }]);
  expect(await writer.list()).toContain(name);
  expect(planWith({ fields: [{ name: 'v', type: 'vector', dimensions: 5000 }] }).problems).toMatchObject([
    { code: 'vector_too_long' },
  ]);
});

test('OpenSearch is not taken for Elasticsearch', async () => {
  const { steps } = await open({}, servers.engine.connection(plain.servers.engine.url)).test();
  expect(steps[0]?.message).toContain('does not answer like Elasticsearch');
});

test('Serverless is loaded and swapped without the settings that it refuses, and says that it takes no password', async () => {
  const { url, stop } = await startElasticsearchProxy(plain.servers.engine.url, { serverless: true });
  onTestFinished(stop);
  const connection = { name: 'search', type: 'elasticsearch' as const, url };
  const writer = open({}, { ...connection, apiKey: 'stand-in:key' });
  expect((await writer.test()).ok).toBe(true);
  const { plan, name, upsert, titles } = plain.index();
  const own = elasticsearch.plan(plan);
  for (const title of ['first', 'second']) {
    const staging = { plan: own, name: writer.stagingName(name, title), staging: true };
    await writer.createStaging(own, staging.name, { written: own.mapping });
    await writer.write(staging, [upsert(1, { title })], NEVER);
    await writer.refresh(staging, NEVER);
    await writer.activate(await writer.planSwap(name, staging.name));
  }
  expect(await titles()).toEqual(['second']);

  const sharded = elasticsearch.plan({
    ...plan,
    name: uniqueName(prefix),
    destination: { connection: 'search', shards: 2 },
  });
  await expect(writer.create(sharded, 'token')).rejects.toMatchObject({
    report: { remedy: expect.stringContaining('no `shards`') },
  });
  const { steps } = await open({}, { ...connection, username: 'elastic', password: 'changeme' }).test();
  expect(steps[1]?.remedy).toContain('needs `apiKey`');
});

describe('Amazon OpenSearch Service', () => {
  const credentials = {
    accessKeyId: 'AKIDEXAMPLE',
    secretAccessKey: 'not/a+real/secret',
    sessionToken: 'token-of-session',
  };
  const denied = (reply: object) => ({ status: 403, body: JSON.stringify(reply) });
  const signing = (region = 'eu-west-1') =>
    plain.open({}, { name: 'search', type: 'opensearch', url: plain.servers.proxy.url, aws: { region } });

  /** Signs the request again as it arrived, with a library that shares no code with AWS's. */
  const verify: Fault = ({ method, path, headers, body }, forward) => {
    const names = /SignedHeaders=([^,]+)/.exec(headers.authorization ?? '')?.[1]?.split(';');
    if (!names) return denied({ Message: 'User: anonymous is not authorized to perform: es:ESHttpGet' });
    // Without its own hash, the library would trust the one in the header.
    const sent = { ...pick(headers, names), 'x-amz-content-sha256': hash('sha256', body) };
    const request = { method, path, headers: sent, service: 'es', region: 'eu-west-1', doNotModifyHeaders: true };
    const signer = new aws4.RequestSigner(request, credentials);
    signer.datetime = String(headers['x-amz-date']);
    if (signer.authHeader() === headers.authorization && names.includes('host')) return forward();
    return denied({
      message: `The request signature we calculated does not match.\n\nx-amz-security-token:${headers['x-amz-security-token']}`,
    });
  };

  beforeEach(() => {
    for (const name of Object.keys(process.env).filter((one) => one.startsWith('AWS_'))) vi.stubEnv(name, undefined);
    vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
    vi.stubEnv('AWS_CONFIG_FILE', devNull);
    vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', devNull);
    vi.stubEnv('AWS_ACCESS_KEY_ID', credentials.accessKeyId);
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', credentials.secretAccessKey);
    vi.stubEnv('AWS_SESSION_TOKEN', credentials.sessionToken);
    return () => vi.unstubAllEnvs();
  });

  test('every attempt is signed anew, over its own body', async () => {
    const dates: unknown[] = [];
    const noting =
      (fault: Fault): Fault =>
      (request, forward) => {
        dates.push(request.headers['x-amz-date']);
        return verify(request, async () => (await fault(request, forward)) as Reply);
      };
    plain.servers.proxy.inject(WRITES, noting(refuse(429, { 'retry-after': '1' })), 1);
    plain.servers.proxy.inject(WRITES, noting(refuseHalfTheItems), 1);
    plain.servers.proxy.inject(/./, verify);
    const writer = signing();
    const { plan: usual, upsert } = plain.index();
    const plan = { ...usual, name: `${usual.name}-é+%(x)` };
    const target = { plan, name: plan.name, staging: false };

    expect((await writer.test()).ok).toBe(true);
    await writer.dropLeftovers(plan.name, []);
    await writer.create(plan, 'token');
    await createSender({ writer, target, signal: NEVER }).send(range(4).map((id) => upsert(id, { title: 'größe' })));
    expect(await writer.refresh(target, NEVER)).toBe(4);
    expect(new Set(dates).size).toBe(2);
    const { curl } = await writer.search(target, { query: 'größe', limit: 1 });
    expect(curl + writer.snippet(plan)).toMatch(/--aws-sigv4 aws:amz:eu-west-1:es[^]*AwsSigv4Signer/);
  });

  test("AWS's refusals are named, and quote no credentials", async () => {
    plain.servers.proxy.inject(/./, verify);
    expect((await plain.open().test()).steps[1]).toMatchObject({
      status: 'failed',
      remedy: expect.stringContaining('`aws: { region }`'),
    });
    const wrong = await signing('us-east-1').test();
    expect(wrong.steps[1]).toMatchObject({ status: 'failed', remedy: expect.stringContaining('Check the region') });
    expect(JSON.stringify(wrong)).not.toContain(credentials.sessionToken);
    vi.stubEnv('AWS_ACCESS_KEY_ID', undefined);
    await expect(signing().inspect('things')).rejects.toMatchObject({ code: 'aws_credentials' });
  });
});
