import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { freePort } from '@/lib/local/testing';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { WRITES } from '../testing/fault-proxy';
import { dropReply, refuse } from '../testing/faults';
import type { Field } from '../testing/typesense/schema';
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

test('a bare Typesense Cloud name means HTTPS', () => {
  const hosts = ['abc-1.a1.typesense.net', 'abc.typesense.net:8108', 'internal'];
  expect(hosts.map((host) => withHosts(host).address)).toEqual([
    'https://abc-1.a1.typesense.net',
    'http://abc.typesense.net:8108',
    'http://internal:8108',
  ]);
});

test('rows without a key are not added twice by a retry', async () => {
  const { create, upsert, send, ids } = index({ key: [] });
  await create();
  servers.proxy.inject(WRITES, dropReply, 1);
  await send([upsert(''), upsert('', {})]);
  expect(await ids()).toHaveLength(2);
});

test("a collection that is made anew gets its predecessor's other aliases", async () => {
  const { create, writer, name } = index();
  await create();
  await servers.engine.call('PUT', `/aliases/${name}_mine`, {
    collection_name: (await writer.inspect(name))!.physicalName,
  });
  await writer.drop(name);
  await create();
  expect(await writer.inspect(`${name}_mine`)).toEqual({ ...(await writer.inspect(name)) });
});

test('an adopting swap keeps what was made by hand, and names what it cannot', async () => {
  const fields: Field[] = [
    { name: 'title', type: 'text' },
    { name: 'code', type: 'integer' },
    { name: 'brand', kind: 'object', fields: [{ name: 'name', type: 'text' }] },
  ];
  const { writer, plan, name } = index({ fields });
  await servers.engine.call('POST', '/collections', {
    name,
    default_sorting_field: 'rank',
    fields: [
      { name: 'title', type: 'string', stem: true, infix: true },
      { name: 'code', type: 'string', infix: true },
      { name: 'brand', type: 'string' },
      { name: 'rank', type: 'int32' },
    ],
  });
  const staging = writer.stagingName(name, 'token');
  expect(await writer.createStaging(plan, staging, {})).toEqual(
    [
      '"code" loses what was set in the engine for: infix',
      '"brand" is not kept',
      'sorting field "rank" is not kept',
    ].map((words) => expect.stringContaining(words)),
  );
  expect((await writer.inspect(staging))!.mapping.fields).toMatchObject([
    { name: 'title', stem: true, infix: true },
    { name: 'code', type: 'int32' },
    { name: 'brand.name' },
    { name: 'rank', optional: true },
  ]);
});

describe.each([29, 30] as const)('on the stand-in for %i', (version) => {
  const { servers, index } = useWriters('typesense', version);

  test('synonyms are tuned in place, follow a swap and a rollback, and leave nothing behind', async () => {
    const { create, stage, upsert, writer, plan, planWith, target, name } = index({
      search: { synonyms: [['tent', 'shelter']] },
    });
    const finds = async () => {
      const totals = ['shelter', 'canopy'].map(
        async (query) => (await writer.search(target, { query, limit: 1 })).total,
      );
      return (await Promise.all(totals)).join();
    };
    const [tent, other, none] = [
      upsert(1, { title: 'tent' }),
      planWith({ search: { synonyms: [['tent', 'canopy']] } }),
      planWith({ search: {} }),
    ];
    await create([tent]);
    expect(await finds()).toBe('1,0');
    for (const [to, found] of [
      [other, '0,1'],
      [none, '0,0'],
      [plan, '1,0'],
    ] as const) {
      await writer.tune(plan, to);
      expect(await finds()).toBe(found);
    }
    const forward = await writer.planSwap(name, (await stage([tent], other, { written: plan.mapping })).name);
    await writer.activate(forward);
    expect(await finds()).toBe('0,1');
    await writer.activate(await writer.planSwap(name, forward.outgoing!));
    expect(await finds()).toBe('1,0');
    await writer.dropLeftovers(name, []);
    await writer.drop(name);
    if (version === 30) expect(await servers.engine.call('GET', '/synonym_sets')).toEqual([]);
  });

  test('an embedding made by hand carries over unless it has a key, and does not stop a load in place', async () => {
    for (const api_key of [undefined, 'sk-very-secret']) {
      const { writer, plan, name, stage, send, upsert } = index();
      const embed = { from: ['title'], model_config: { model_name: 'small', api_key } };
      const fields = [
        { name: 'title', type: 'string', optional: true },
        { name: 'v', type: 'float[]', embed },
      ];
      await servers.engine.call('POST', '/collections', { name, fields });
      await writer.extend(plan, (await writer.inspect(name))!);
      expect((await send([upsert(1)])).rejected).toEqual([]);
      if (api_key)
        await expect(stage([], plan, {})).rejects.toMatchObject({
          code: 'hidden_setting',
          report: { remedy: expect.stringContaining('api_key as { env: NAME }') },
        });
      else
        expect((await writer.inspect((await stage([], plan, {})).name))!.mapping.fields).toMatchObject([
          {},
          { name: 'v', embed: { from: ['title'] } },
        ]);
    }
  });

  if (version === 29) return;
  test('a link to a set that was deleted is left out, with a warning', async () => {
    const { create, writer, plan, name } = index();
    const { call } = servers.engine;
    await create();
    for (const set of ['synonym_sets/kept', 'synonym_sets/gone', 'curation_sets/lost'])
      await call('PUT', `/${set}`, { items: [] });
    await call('PATCH', `/collections/${name}`, { synonym_sets: ['kept', 'gone'], curation_sets: ['lost'] });
    for (const set of ['synonym_sets/gone', 'curation_sets/lost']) await call('DELETE', `/${set}`);
    const staging = writer.stagingName(name, 'token');
    expect((await writer.createStaging(plan, staging, {})).join()).toMatch(
      /synonym set "gone" no longer.*curation set "lost" no longer/,
    );
    expect(await call('GET', `/collections/${staging}`)).toMatchObject({ synonym_sets: ['kept'], curation_sets: [] });
  });
});
