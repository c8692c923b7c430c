import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { THINGS, thingsSql } from '@/lib/destinations/testing/things';
import type { Destination } from '@/lib/model/definition/destination';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { useRig } from './testing/rig';
import type { Scene } from './testing/scene';

const rig = useRig();

const titles = async (scene: Scene, index = scene.index()) =>
  (await scene.engine.documents(index)).map(({ title }) => title).sort();

async function runWith(scene: Scene, keys: Partial<Destination>, indexes = scene.definition.indexes) {
  await scene.save({ indexes, destinations: [{ connection: `${scene.name}_search`, ...keys }] });
  const { status, error } = await scene.run();
  return error?.code ?? status;
}

/** An index under the scene's name that no pipeline made, with one document. */
async function makeByHand(scene: Scene) {
  const [{ type, call }, name] = [scene.engine, scene.index()];
  if (type === 'opensearch') await call('PUT', `/${name}/_doc/99?refresh`, { id: 99, title: 'by hand' });
  if (type === 'meilisearch') await call('POST', `/indexes/${name}/documents`, [{ id: 99, title: 'by hand' }]);
  if (type === 'typesense') {
    await call('POST', '/collections', { name, fields: [{ name: 'title', type: 'string', optional: true }] });
    await call('POST', `/collections/${name}/documents/import`, { id: '99', title: 'by hand' });
  }
}

describe.concurrent.each(STORING_ENGINES)('%s', (engine) => {
  test('each dataMode treats what the index holds as it says', async () => {
    const scene = await rig.scene({ engine, sql: thingsSql(2), indexes: [THINGS] });
    expect(await runWith(scene, { dataMode: 'must_be_empty' })).toBe('succeeded');
    await scene.query(`delete from things where id = 1; update things set title = 'changed'`);
    expect(await runWith(scene, { dataMode: 'must_be_empty' })).toBe('index_not_empty');
    expect(await titles(scene)).toEqual(['thing 1', 'thing 2']);
    expect(await runWith(scene, { dataMode: 'append' })).toBe('succeeded');
    expect(await titles(scene)).toEqual(['changed', 'thing 1']);
    expect(await runWith(scene, {})).toBe('succeeded');
    expect(await titles(scene)).toEqual(['changed']);
    await scene.query('delete from things');
    expect(await runWith(scene, { dataMode: 'clear' })).toBe('succeeded');
    expect(await titles(scene)).toEqual([]);
    expect(await scene.engine.indexes(scene.name)).toHaveLength(1);
  });

  test("each schemaMode treats the index's mapping as it says", async () => {
    const scene = await rig.scene({ engine, sql: thingsSql(1), indexes: [THINGS] });
    const withSize = (type: 'integer' | 'keyword'): IndexEntry[] => [
      { ...THINGS, fields: [...THINGS.fields, { name: 'size', column: 'id', type, sortable: true }] },
    ];
    expect(await runWith(scene, { schemaMode: 'must_exist' })).toBe('index_missing');
    expect(await scene.engine.indexes(scene.name)).toEqual([]);
    await makeByHand(scene);
    expect(await runWith(scene, { schemaMode: 'must_exist', dataMode: 'append' })).toBe('succeeded');
    expect(await runWith(scene, { dataMode: 'append' }, withSize('integer'))).toBe('succeeded');
    expect(await scene.documents()).toMatchObject([{ size: 1 }, { title: 'by hand' }]);

    await scene.save({
      indexes: withSize('keyword'),
      destinations: [{ ...scene.definition.destinations[0]!, dataMode: 'clear' }],
    });
    const retyped = await scene.run();
    if (engine === 'meilisearch') {
      expect((await scene.log(retyped)).join()).toContain(
        'keeps settings.sortableAttributes as []; the mapping has ["size"]',
      );
    } else {
      expect(retyped.error).toMatchObject({ code: 'incompatible_mapping', message: expect.stringContaining('"size"') });
      expect(await titles(scene)).toEqual(['by hand', 'thing 1']);
    }
    expect(await runWith(scene, { schemaMode: 'recreate', dataMode: 'append' })).toBe('succeeded');
    expect(await scene.documents()).toMatchObject([{ size: '1' }]);
  });

  test("a swap replaces someone else's documents only with adopt, and never another pipeline's", async () => {
    const scene = await rig.scene({ engine, sql: thingsSql(1), indexes: [THINGS] });
    await makeByHand(scene);
    expect(await runWith(scene, {})).toBe('index_not_ours');
    expect(await titles(scene)).toEqual(['by hand']);
    expect(await runWith(scene, { adopt: true })).toBe('succeeded');
    expect(await titles(scene)).toEqual(['thing 1']);

    const rival = await rig.scene({ engine, sql: thingsSql(2), indexes: [{ ...THINGS, index: scene.index() }] });
    expect(await runWith(rival, { adopt: true })).toBe('index_owned');
    expect(await titles(scene)).toEqual(['thing 1']);
  });

  test('a run that would shrink the index by more than maxShrink swaps only when told to', async () => {
    const scene = await rig.scene({ engine, sql: thingsSql(100), indexes: [THINGS] });
    await scene.run();
    await scene.query('delete from things where id > 49');
    expect((await scene.run()).error).toMatchObject({
      code: 'shrink',
      message: expect.stringMatching(/100 documents to 49/),
    });
    expect(await scene.engine.count(scene.index())).toBe(100);
    expect((await scene.run('full', { allowShrink: true })).status).toBe('succeeded');
    expect(await scene.engine.count(scene.index())).toBe(49);
    expect(await scene.engine.indexes(scene.name)).toHaveLength(1);
  });

  test('entries that share an index keep their rows apart, and are cleared and swapped together', async () => {
    const sql = `${thingsSql(1)} create table notes as select id, 'note' as title from things; alter table notes add primary key (id)`;
    const scene = await rig.scene({ engine, sql, indexes: [THINGS] });
    const shared = [THINGS, { ...THINGS, name: 'notes', table: 'notes' }].map((entry) => ({
      ...entry,
      index: scene.index('all'),
      fields: THINGS.fields!.filter(({ name }) => name !== 'id'),
    }));
    for (const dataMode of ['clear', 'swap'] as const) {
      expect(await runWith(scene, { dataMode }, shared)).toBe('succeeded');
      expect(await titles(scene, scene.index('all'))).toEqual(['note', 'thing 1']);
    }
  });

  test('awkward keys are distinct documents that verify, and that can be deleted one by one', async () => {
    const sql = `create table pairs (a text, b text, title text, primary key (a, b));
      insert into pairs values ('p_q', 'r', 'first pair'), ('p', 'q_r', 'second pair');
      create table words (code text primary key, title text);
      insert into words select code, 'word ' || n from unnest(array[
        'a', 'a/b c', '*', '', ' a ', 'a\`', 'a\\', '..', 'k--YQ', repeat('x', 600), repeat('x', 601)]) with ordinality as w (code, n)`;
    const fields = [{ name: 'title', type: 'text' } as const];
    const indexes = [
      { name: 'pairs', table: 'pairs', keyDelimiter: '_', fields },
      { name: 'words', table: 'words', fields },
    ];
    const scene = await rig.scene({ engine, sql, indexes });
    expect((await scene.run()).status).toBe('succeeded');
    expect(await titles(scene, scene.index('pairs'))).toEqual(['first pair', 'second pair']);
    expect(await scene.engine.count(scene.index('words'))).toBe(11);
    expect((await scene.run('verify')).status).toBe('succeeded');

    await scene.query(`delete from pairs where a = 'p'; delete from words where code not in ('a', repeat('x', 601))`);
    expect((await scene.run('repair')).status).toBe('succeeded');
    expect(await titles(scene, scene.index('pairs'))).toEqual(['first pair']);
    expect(await titles(scene, scene.index('words'))).toEqual(['word 1', 'word 11']);
  });

  test('rows without a key are added again by append, but never merged', async () => {
    const sql = `create table things as select n as id, 'same' as title from generate_series(1, 2) n`;
    const scene = await rig.scene({ engine, sql, indexes: [THINGS] });
    const keyless = [{ ...THINGS, key: [], fields: [{ name: 'thing_id', column: 'id', type: 'long' } as const] }];
    for (const dataMode of ['swap', 'append'] as const)
      expect(await runWith(scene, { dataMode }, keyless)).toBe('succeeded');
    // Meilisearch has no ids of its own, so there `thing_id` is the primary key.
    expect(await scene.engine.count(scene.index())).toBe(engine === 'meilisearch' ? 2 : 4);
    expect((await scene.run('verify')).error).toMatchObject({ code: 'no_key' });
    await scene.query('update things set id = 1');
    expect(await runWith(scene, {}, keyless)).toBe(engine === 'meilisearch' ? 'id_not_unique' : 'succeeded');
    expect(await scene.engine.count(scene.index())).toBe(2);
  });
});
