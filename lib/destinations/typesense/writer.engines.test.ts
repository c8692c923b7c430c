import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { freePort } from '@/lib/local/testing';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { WRITES } from '../testing/fault-proxy';
import { refuse } from '../testing/faults';
import { NEVER, remove, useWriters } from '../testing/writer-fixture';
import { withRetries } from '../with-retries';

const { servers, index, open } = useWriters('typesense');

function withHosts(...hosts: string[]) {
  return open({}, { ...(servers.engine.connection() as ResolvedConnection<'typesense'>), hosts });
}

test('a dead host is passed over at once, and after a failing one the retry goes to the next', async () => {
  const { create, upsert, target, ids } = index();
  await create();
  const dead = `127.0.0.1:${await freePort()}`;
  await withHosts(dead, servers.proxy.url.replace('http://', '')).write(target, [upsert(1)], NEVER);

  const lagging = servers.proxy.inject(WRITES, refuse(503));
  const writer = withHosts(servers.proxy.url, servers.engine.url);
  await withRetries(() => writer.write(target, [upsert(2)], NEVER), { maxRetries: 1 });
  expect(lagging.hits).toBe(1);
  expect(await ids()).toEqual(['1', '2']);
  expect(writer.address).toBe(withHosts(servers.engine.url, servers.proxy.url).address);
});

test('documents that would compress well all arrive, and thousands are deleted in few requests', async () => {
  const { create, upsert, send, ids } = index();
  await create(range(2000).map((id) => upsert(id, { title: 'same '.repeat(40) })));
  expect(await ids()).toHaveLength(2000);
  servers.proxy.reset();
  await send(range(1, 2000).map(remove));
  expect(servers.proxy.seen.length).toBeLessThan(10);
  expect(Math.max(...servers.proxy.seen.map((request) => request.length))).toBeLessThan(8000);
  expect(await ids()).toEqual(['0']);
});

test('a reply with fewer results than lines confirms nothing', async () => {
  const { create, upsert, send, retries } = index();
  await create();
  servers.proxy.inject(WRITES, () => ({ status: 200, body: '{"success":true}' }), 1);
  expect(await send([upsert(1), upsert(2)])).toMatchObject({ rejected: [], uncertain: true });
  expect(retries[0]?.error.message).toContain('answered for 1 of 2 documents');
});

test('a line that does not parse is blamed on its own key, and a full disk on no document', async () => {
  const { create, upsert, send } = index();
  await create();
  expect((await send([upsert(1), upsert(2, '{"title":"\\ud800"}'), upsert(3)])).rejected).toMatchObject([{ id: '2' }]);
  servers.proxy.inject(WRITES, () => ({
    status: 422,
    body: '{"message":"Rejecting write: running out of resource type: OUT_OF_DISK"}',
  }));
  await expect(send([upsert(4)])).rejects.toMatchObject({
    message: expect.stringContaining('OUT_OF_DISK'),
    report: { remedy: expect.stringContaining('disk') },
  });
});

test('an adopted collection is replaced by an alias, with a note, and keeps its synonyms and its other aliases', async () => {
  const { stage, upsert, writer, plan, planWith, name } = index();
  const { call } = servers.engine;
  await call('POST', '/collections', { name, fields: [{ name: 'title', type: 'string' }], token_separators: ['+'] });
  await call('PUT', `/collections/${name}/synonyms/shoes`, { synonyms: ['shoe', 'boot'] });
  await call('PUT', `/aliases/${name}_mine`, { collection_name: name });
  expect(planWith({}, await writer.inspect(name)).notes.join()).toContain('searches fail for that moment');

  const staging = await stage([upsert(1)], plan, {});
  await writer.activate(await writer.planSwap(name, staging.name));
  for (const alias of [name, `${name}_mine`]) {
    expect(await call('GET', `/collections/${alias}`)).toMatchObject({
      name: staging.name,
      num_documents: 1,
      token_separators: ['+'],
    });
  }
  expect(await call('GET', `/collections/${name}/synonyms`)).toMatchObject({
    synonyms: [{ id: 'shoes', synonyms: ['shoe', 'boot'] }],
  });
  expect(planWith({}, await writer.inspect(name)).notes).toEqual([]);
});

test('an int32 that is there already is not given values that could overflow it', async () => {
  const { create, writer, name, planWith } = index({ fields: [{ name: 'stock', type: 'integer' }] });
  await create();
  const wider = planWith({ fields: [{ name: 'stock', type: 'long' }] });
  await expect(writer.extend(wider, (await writer.inspect(name))!)).rejects.toMatchObject({
    code: 'incompatible_mapping',
  });
});

test('a wrong key is told from a healthy server', async () => {
  const { steps } = await open(
    {},
    { name: 'search', type: 'typesense', hosts: [servers.engine.url], apiKey: 'wrong' },
  ).test();
  expect(steps.map(({ status }) => status)).toEqual(['ok', 'failed', 'skipped']);
});
