import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { listAuditEvents } from '@/lib/model/api/access';
import { searchIndex, traceKey } from '@/lib/model/api/inspection';
import { getPipelineStatus } from '@/lib/model/api/monitoring';
import { exportRejections, listRejectionGroups, listRejections, retryRejections } from '@/lib/model/api/rejections';
import { cancelRun, pauseRun, rebuildIndex, resumeRun, startRun } from '@/lib/model/api/runs';
import { eventually } from '@/lib/sync/testing/eventually';
import { ITEMS, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { useApiRig } from '../http/testing/use-api-rig';

const { api, rig, ended } = useApiRig();

describe.concurrent('run control', () => {
  test('a double click starts one run, which is cancelled, resumed once, and audited', async () => {
    const proxy = await engineProxy(rig);
    const scene = await itemsScene(rig, itemsSql(3), {}, { engineUrl: proxy.url });
    const held = proxy.hold(holdRequest);
    const start = { params: { id: scene.pipelineId }, body: { mode: 'full' } } as const;
    const [run, ...twins] = await Promise.all(range(4).map(() => api.editor.call(startRun, start)));
    const params = { id: run!.id };
    expect(twins.map(({ id }) => id)).toEqual([run!.id, run!.id, run!.id]);

    await held.reached();
    expect(await api.editor.refusal(pauseRun, { params })).toMatchObject({ status: 409 });
    await api.editor.call(cancelRun, { params });
    expect(await ended(params)).toMatchObject({ status: 'cancelled', resumable: true });
    await held.release();

    await Promise.all(range(2).map(() => api.editor.call(resumeRun, { params, body: {} })));
    const resumed = await ended(params);
    expect(resumed).toMatchObject({ status: 'succeeded', resumable: false, counts: { read: 3, written: 3 } });
    expect(resumed.phases.filter(({ phase }) => phase === 'queued')).toHaveLength(2);
    expect(await scene.engine.count(scene.index())).toBe(3);

    const { items } = await api.admin.call(listAuditEvents, { query: { limit: 200 } });
    const actions = items.filter(({ subject }) => subject === scene.name).map(({ action }) => action);
    expect(actions.filter((action) => action !== 'run.resume')).toEqual(['run.cancel', 'run.start']);
  });

  test('one index is rebuilt alone, and that run cannot stand in for a load of all', async () => {
    const proxy = await engineProxy(rig);
    const indexes = [ITEMS, { ...ITEMS, name: 'copies' }];
    const scene = await itemsScene(rig, itemsSql(1), {}, { indexes, engineUrl: proxy.url });
    const params = { id: scene.pipelineId };
    await scene.run();
    await scene.query(`update items set name = 'changed'`);
    expect(await api.editor.refusal(rebuildIndex, { params, body: { index: 'copy' } })).toMatchObject({
      code: 'unknown_index',
      remedy: 'Name one of: items, copies.',
    });

    const held = proxy.hold(holdRequest);
    const run = await api.editor.call(rebuildIndex, { params, body: { index: 'copies' } });
    expect(await api.editor.refusal(startRun, { params, body: { mode: 'full' } })).toMatchObject({
      status: 409,
      message: `Full load #${run.id} of copies is still going, and covers something else.`,
    });
    await held.reached();
    await held.release();
    expect(await ended(run)).toMatchObject({ status: 'succeeded', targets: [{ entry: 'copies' }] });
    expect([await scene.documents('items'), await scene.documents('copies')]).toEqual([
      [{ id: 1, name: 'item 1' }],
      [{ id: 1, name: 'changed' }],
    ]);
  });

  test('a load that would empty the index fails, and swaps when it is resumed with consent', async () => {
    const scene = await itemsScene(rig, itemsSql(100));
    await scene.run();
    await scene.query('delete from items where id > 10');
    const params = { id: (await scene.start()).id };
    expect(await ended(params)).toMatchObject({ status: 'failed', error: { code: 'shrink' } });
    const health = async () => (await api.viewer.call(getPipelineStatus, { params: { id: scene.pipelineId } })).health;
    expect([await health(), await scene.engine.count(scene.index())]).toEqual(['failing', 100]);

    await api.editor.call(resumeRun, { params, body: { allowShrink: true } });
    await ended(params);
    expect([await health(), await scene.engine.count(scene.index())]).toEqual(['healthy', 10]);
  });
});

describe.concurrent('rejected documents', () => {
  const fields = [
    { name: 'code', type: 'keyword' as const },
    { name: 'pages', type: 'integer' as const },
    { name: 'shop', kind: 'geo' as const, lat: 'lat', lon: 'lat' },
  ];

  async function rejecting(rows: string) {
    const sql = `create table items (code text primary key, pages text, lat float8); insert into items values ${rows}`;
    const scene = await itemsScene(rig, sql, { fields }, { onError: 'skip' });
    expect(await scene.run()).toMatchObject({ status: 'rejections' });
    return { scene, params: { id: scene.pipelineId } };
  }

  test('are grouped by reason, retried one or all, and leave the inbox only once written', async () => {
    const { scene, params } = await rejecting(`('a', 'few', 0), ('b', 'many', 0), ('c', '3', 95), ('d', '4', 0)`);
    const inbox = async () => (await api.editor.call(listRejections, { params })).items;
    const keys = async () => (await inbox()).flatMap(({ key }) => key).sort();
    expect((await api.editor.call(listRejectionGroups, { params })).items).toMatchObject([
      { count: 2, field: 'pages', reason: expect.stringContaining('few') },
      { count: 1, field: 'shop', reason: expect.stringContaining('not a latitude') },
    ]);

    await scene.query(`update items set pages = '1' where code in ('a', 'b')`);
    const ids = (await inbox()).filter(({ key }) => key[0] === 'a').map(({ id }) => id);
    await ended(await api.editor.call(retryRejections, { params, body: { ids } }));
    expect(await keys()).toEqual(['b', 'c']);

    const all = await ended(await api.editor.call(retryRejections, { params, body: {} }));
    expect([all.status, await keys()]).toEqual(['rejections', ['c']]);
    expect((await scene.engine.documents(scene.index())).map(({ code }) => code).sort()).toEqual(['a', 'b', 'd']);
  });

  test('that stopped a load are retried by resuming it, whether the row was corrected or deleted', async () => {
    const sql = `create table items (code text primary key, pages text, lat float8); insert into items values ('a', 'few', 0)`;
    const scene = await itemsScene(rig, sql, { fields });
    const params = { id: scene.pipelineId };
    for (const remedy of [`update items set pages = '1'`, `delete from items where code = 'b'`]) {
      const { id, error } = await scene.run();
      expect(error).toMatchObject({ code: 'document_rejected' });
      await scene.query(remedy);
      const retry = await api.editor.call(retryRejections, { params, body: {} });
      expect(await ended(retry)).toMatchObject({ id, status: 'succeeded' });
      expect(await api.viewer.call(getPipelineStatus, { params })).toMatchObject({ health: 'healthy', rejections: 0 });
      await scene.query(`insert into items values ('b', 'many', 0)`);
    }
  });

  test('export as CSV in which no cell is a formula, across pages', async () => {
    const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1'];
    const codes = [...formulas, 'a;=1,"b"\n=2', 'größe', ...range(200).map(String)];
    const { params } = await rejecting(codes.map((code) => `('${code}', '=cmd', 0)`).join());
    const response = await api.editor.send(exportRejections, { params });
    const text = Buffer.from(await response.arrayBuffer()).toString();

    const cell = /"((?:[^"]|"")*)"/g;
    expect(text.replace(cell, '').replace(/,|\r\n/g, '')).toBe('\uFEFF');
    const cells = [...text.matchAll(cell)].map((match) => match[1]!.replaceAll('""', '"'));
    expect(cells.filter((value) => /^[=+\-@\t\r]/.test(value))).toEqual([]);
    expect(cells).toEqual(expect.arrayContaining(["'=1+1", "'@SUM(A1)", 'größe']));
    const keys = cells.filter((value) => value.startsWith('["')).flatMap((value) => JSON.parse(value));
    expect(keys.sort()).toEqual(codes.sort());
  });
});

describe.concurrent.each(['opensearch', 'meilisearch'] as const)('looking into %s', (engine) => {
  test('the search box finds and facets, and a trace tells each way in which a key can stand', async () => {
    const sql = `create table items (id int primary key, name text, shelf text, pages text, hidden boolean default false);
      insert into items values (1, 'red kite', 'birds', '1'), (2, 'red deer', 'mammals', '2'), (3, 'grey heron', 'birds', '3'),
        (4, 'otter', 'mammals', '4'), (5, 'mole', 'mammals', 'many')`;
    const fields = [
      { name: 'id', type: 'long' as const },
      { name: 'name', type: 'text' as const, searchable: true },
      { name: 'shelf', type: 'keyword' as const, facet: true },
      { name: 'pages', type: 'integer' as const },
    ];
    const entry = { ...ITEMS, fields, softDelete: { column: 'hidden' } };
    const scene = await rig.scene({ sql, indexes: [entry], engine, onError: 'skip' });
    const params = { id: scene.pipelineId };
    const index = { destination: `${scene.name}_search`, index: scene.index() };
    expect(await api.editor.refusal(searchIndex, { params, body: index })).toMatchObject({ status: 404 });
    await scene.run();

    const red = await api.editor.call(searchIndex, { params, body: { ...index, query: 'red' } });
    expect(red.hits.map(({ key }) => key).sort()).toEqual([['1'], ['2']]);
    expect(red.facets[0]!.values.map(({ value, count }) => `${value} ${count}`).sort()).toEqual([
      'birds 1',
      'mammals 1',
    ]);
    const filters = [{ field: 'shelf', value: 'birds' }];
    expect(await api.editor.call(searchIndex, { params, body: { ...index, query: 'red', filters } })).toMatchObject({
      total: 1,
      hits: [{ id: '1', body: expect.stringContaining('red kite') }],
    });

    await scene.query(`update items set name = 'roe deer' where id = 2; update items set hidden = true where id = 3;
      delete from items where id = 4; insert into items values (6, 'stoat', 'mammals', '6')`);
    // A version that has not been run must not make every document look stale.
    await scene.save({ indexes: [{ ...entry, fields: fields.slice(0, 2) }] });
    const trace = (key: string) => api.editor.call(traceKey, { params, body: { ...index, key: [key] } });
    expect(await Promise.all(['1', '2', '3', '4', '5', '6', 'seven'].map(trace))).toMatchObject([
      { verdict: 'equal', pending: false, rejection: null },
      { verdict: 'stale', differences: [{ path: 'name', source: '"roe deer"', indexed: '"red deer"' }] },
      { verdict: 'extra', whyNoSource: expect.stringContaining('hidden') },
      { verdict: 'extra', whyNoSource: 'items has no row with this key.' },
      { verdict: 'unbuildable', rejection: { field: 'pages' } },
      { verdict: 'missing', indexed: null },
      { verdict: 'absent' },
    ]);
    expect(await api.editor.refusal(traceKey, { params, body: { ...index, key: ['1', '2'] } })).toMatchObject({
      status: 400,
      message: 'items has the key (id), so give one value for each column.',
    });
  });
});

test('while live sync is paused, a trace shows the key as pending, and a retry or a rebuild goes through it', async () => {
  const scene = await itemsScene(rig, itemsSql(1));
  const params = { id: scene.pipelineId };
  const status = () => api.viewer.call(getPipelineStatus, { params });
  const live = { params: { id: (await scene.live()).id } };
  await api.editor.call(pauseRun, live);
  await eventually(status).toMatchObject({ health: 'attention', live: { status: 'paused' } });
  await scene.query(`update items set name = 'changed'`);
  await eventually(status).toMatchObject({ live: { backlog: 1 } });
  const body = { destination: `${scene.name}_search`, index: scene.index(), key: ['1'] };
  const trace = () => api.editor.call(traceKey, { params, body });
  expect(await trace()).toMatchObject({ verdict: 'stale', pending: true });

  await api.editor.call(resumeRun, { ...live, body: {} });
  await eventually(trace).toMatchObject({ verdict: 'equal', pending: false });
  expect(await api.editor.refusal(startRun, { params, body: { mode: 'full' } })).toMatchObject({ status: 409 });
  expect(await api.editor.call(retryRejections, { params, body: {} })).toMatchObject(live.params);
  expect(await api.editor.call(rebuildIndex, { params, body: {} })).toMatchObject(live.params);
  expect(await api.editor.call(cancelRun, live)).toMatchObject({ status: 'stopped' });
  expect(await status()).toMatchObject({ live: null });
});
