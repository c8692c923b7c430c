import { sortBy } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { commandContext } from '@/lib/services/context';
import { listSourceTables, suggestIndexes } from '@/lib/services/editor/catalog';
import { previewMapping } from '@/lib/services/editor/mappings';
import { checkStoredPipeline } from '@/lib/services/files/check-pipeline';
import { getPreflight } from '@/lib/services/inspection/preflight';
import { traceKey } from '@/lib/services/inspection/trace-key';
import { previewChanges } from '@/lib/services/releases/changes';
import { findConnection } from '@/lib/store/connections/connections';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { useRig } from '@/lib/sync/testing/rig';

const rig = useRig();

const SQL = `create table items (id int primary key, shop text, title text, price numeric, big bigint, tags text[], lat float8, lon float8);
  insert into items select i, (array['north', 'south'])[1 + i % 2], 'Item "' || i || '" é', i + 0.25, 9007199254740992 + i,
    array['a', 't' || i], 50 + i, i from generate_series(1, 6) i;`;
const ITEMS = {
  name: 'items',
  table: 'items',
  fields: [
    { name: 'number', column: 'id', type: 'integer' },
    { name: 'shop', type: 'keyword', filterable: true },
    { name: 'title', type: 'text' },
    { name: 'big', type: 'long' },
    { name: 'tags', type: 'keyword', array: true },
    { name: 'offer', kind: 'object', fields: [{ name: 'price', type: 'decimal' }] },
    { name: 'place', kind: 'geo', lat: 'lat', lon: 'lon' },
  ],
};
const NORTH = {
  opensearch: 'shop:north',
  elasticsearch: 'shop:north',
  meilisearch: 'shop = north',
  typesense: 'q=*&filter_by=shop:=north',
};

/** An index that one pipeline has filled from Postgres, and a second pipeline that reads it. */
async function copying(from, to, entry, options = {}) {
  const origin = await rig.scene({ sql: SQL, engine: from, indexes: [ITEMS], destination: { maxShrink: 1 } });
  await origin.run();
  const indexes = [{ name: 'copy', table: origin.index(), ...entry }];
  const copy = await rig.scene({ sql: '', engine: to, source: () => origin.engine.connection(), indexes, ...options });
  const change = async (sql) => (await origin.query(sql), origin.run('incremental'));
  const copied = async () => sortBy(await copy.documents(), ['number']);
  return { origin, copy, change, copied, context: commandContext(rig.store) };
}
const stored = async (scene) => {
  const { indexed } = await traceKey(commandContext(rig.store), scene.pipelineId, {
    destination: `${scene.name}_search`,
    index: scene.index(),
    key: ['1'],
  });
  return indexed;
};

describe.concurrent.each(STORING_ENGINES)('from %s', (from) => {
  test.each(STORING_ENGINES)('to %s: a copy keeps every digit, follows changes by passes, and verifies', async (to) => {
    const fields = [
      { name: 'number', type: 'integer' },
      { name: 'title', type: 'text', transforms: ['uppercase'] },
      { name: 'big', type: 'long' },
      { name: 'tags', type: 'keyword', array: true },
      { name: 'cost', kind: 'object', fields: [{ name: 'amount', column: 'offer.price', type: 'decimal', scale: 1 }] },
      { name: 'place', kind: 'geo', column: 'place' },
      { name: 'colour', type: 'keyword', default: 'none' },
      { name: 'copied', kind: 'constant', value: true },
    ];
    const filters = [{ column: 'offer.price', op: 'lt', value: 6 }];
    const { copy, change, copied } = await copying(from, to, { fields, filters }, { destination: { maxShrink: 1 } });
    expect(await copy.run()).toMatchObject({ status: 'succeeded', targets: [{ written: 5 }] });
    expect((await copied())[0]).toMatchObject({
      ...{ number: 1, title: 'ITEM "1" É', tags: ['a', 't1'], cost: { amount: 1.3 }, colour: 'none', copied: true },
      place: to === 'typesense' ? [51, 1] : { lat: 51, lon: 1 },
    });
    expect(await stored(copy)).toContain('9007199254740993');

    await change(
      "update items set title = 'new' where id = 2; update items set price = 99 where id = 3; delete from items where id = 4",
    );
    expect((await copy.drift(await copy.run('verify'))).map(({ kind }) => kind)).toEqual(['extra', 'extra', 'stale']);
    expect(await copy.run('incremental')).toMatchObject({ status: 'succeeded', targets: [{ written: 1, deleted: 2 }] });
    expect((await copied()).map(({ title }) => title)).toEqual(['ITEM "1" É', 'NEW', 'ITEM "5" É']);
    expect(await copy.drift(await copy.run('verify'))).toEqual([]);
  });

  test('all attributes of the documents that match a query are copied, under ids made of two fields', async () => {
    const entry = { allColumns: true, query: NORTH[from], key: ['shop', 'number'], keyDelimiter: '=' };
    const { copy, change, copied } = await copying(from, 'typesense', entry, { destination: { maxShrink: 1 } });
    expect(await copy.run()).toMatchObject({ status: 'succeeded' });
    expect(await copied()).toMatchObject(
      [2, 4, 6].map((number) => ({
        id: `north=${number}`,
        offer: { price: number + 0.25 },
        tags: ['a', `t${number}`],
      })),
    );
    await change("update items set shop = 'south' where id = 2");
    await copy.run('repair');
    expect((await copied()).map(({ id }) => id)).toEqual(['north=4', 'north=6']);
  });

  test('the editor lists it, suggests a mapping that loads, previews it and shows a change', async () => {
    const { origin, copy, context } = await copying(from, 'opensearch', { allColumns: true });
    const { id } = await findConnection(rig.store.db, copy.definition.source);
    expect(await listSourceTables(context, id)).toContainEqual(expect.objectContaining({ table: origin.index() }));
    const [entry] = await suggestIndexes(context, id, { tables: [{ schema: 'public', table: origin.index() }] });
    expect(entry.fields).toContainEqual(expect.objectContaining({ name: 'tags', array: true }));
    expect(entry.fields).toContainEqual({
      name: 'offer',
      kind: 'object',
      fields: [expect.objectContaining({ column: 'offer.price' })],
    });
    await copy.save({ indexes: [{ ...entry, name: 'copy' }] });
    expect(await copy.run()).toMatchObject({ status: 'succeeded', targets: [{ written: 6 }] });

    const definition = {
      ...copy.definition,
      indexes: [
        {
          ...entry,
          name: 'copy',
          filters: [
            { column: 'shpo', op: 'is_null' },
            { column: 'number', op: 'gt', value: 1 },
          ],
        },
      ],
    };
    expect(await checkStoredPipeline(context, definition)).toContainEqual(
      expect.objectContaining({ code: 'column_missing', remedy: 'Did you mean "shop"?' }),
    );
    const preview = (key) => previewMapping(context, { definition, index: 'copy', key });
    expect((await preview(['3'])).documents).toMatchObject([{ json: expect.stringContaining('"number":3') }]);
    expect((await preview(['1'])).documents).toMatchObject([{ excluded: { path: ['filters', 1] } }]);
    expect(await preview()).toMatchObject({ documents: [{}], next: expect.any(String) });
    expect(await previewChanges(context, copy.pipelineId, { definition, index: 'copy', all: true })).toMatchObject({
      indexes: [{ removed: 1, changed: 0 }],
    });
  });
});

test.concurrent('what cannot work is refused by name, and nothing is written', async () => {
  const { origin, copy, context } = await copying('opensearch', 'opensearch', { allColumns: true });
  const [entry] = copy.definition.indexes;
  const failure = async (change, mode?) => (
    await copy.save({ indexes: [{ ...entry, ...change }] }),
    (await copy.run(mode)).error
  );

  expect(await failure({ index: origin.index() })).toMatchObject({ code: 'source_is_destination' });
  expect(await failure({ key: ['shop'] })).toMatchObject({ code: 'key_not_unique' });
  expect(await failure({ key: ['nothing'] })).toMatchObject({ code: 'key_is_null' });
  expect((await failure({ table: 'no_such_index' })).message).toBe('The source has no index "no_such_index".');
  expect(
    (await failure({ fields: [{ name: 'sum', kind: 'sql', sql: 'pg_sleep(1)', type: 'long' }] })).message,
  ).toContain('The SQL of "sum" needs Postgres');
  await expect(failure({}, 'live')).rejects.toMatchObject({ report: { remedy: 'Schedule incremental runs instead.' } });
  expect(await getPreflight(context, copy.pipelineId, 'live')).toMatchObject([{ status: 'failed' }]);
  expect([await copy.generations(), (await origin.documents()).length]).toEqual([[], 6]);
});

test.concurrent('a read that ends early fails the run, and the copy that serves stays whole', async () => {
  const { origin, copy, copied } = await copying('opensearch', 'meilisearch', { allColumns: true });
  await copy.run();
  const proxy = await engineProxy(rig);
  await copy.save({ source: await copy.connect('_cut', origin.engine.connection(proxy.url)) });
  // The pages end before the total that they promise.
  proxy.inject(/^POST .*\/_search.scroll/, async (request, forward) => {
    const reply = await forward(request);
    return {
      ...reply,
      headers: { 'content-type': 'application/json' },
      body: String(reply.body).replace('"value":6', '"value":7'),
    };
  });
  expect(await copy.run()).toMatchObject({ status: 'failed', error: { code: 'read_cut_short' } });
  expect([
    (await copy.generations()).filter(({ state }) => state === 'current'),
    (await copied()).length,
  ]).toMatchObject([[{ version: 1 }], 6]);
});
