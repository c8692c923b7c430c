// Whole runs against what people set up in an engine: joins, embeddings, ingest pipelines, clusters.
import { uniq } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { testEngine, type StoringEngine } from '@/lib/destinations/testing/engines';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import type { Reply } from '@/lib/destinations/testing/serve';
import { THINGS, thingsSql } from '@/lib/destinations/testing/things';
import type { Destination } from '@/lib/model/definition/destination';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { checkPipeline } from '@/lib/services/files/check-pipeline';
import { connectionNames } from '@/lib/services/files/connections';
import { storedConnections } from '@/lib/services/files/stored-connections';
import { discardRelease, promoteRelease } from '@/lib/services/releases/control-release';
import type { Run } from '@/lib/store/runs/control';
import { eventually } from './testing/eventually';
import { filmsScene } from './testing/films';
import { engineProxy } from './testing/proxy';
import { useRig } from './testing/rig';
import type { Scene, SceneOptions } from './testing/scene';

const rig = useRig({ env: { EMBED_KEY: 'sk-very-secret' }, timings: { countMs: 300, inspectMs: 300 } });

const ID = { name: 'id', type: 'long' } as const;
const ARTISTS = {
  name: 'artists',
  table: 'artists',
  fields: [ID, { name: 'name', type: 'text' }],
} satisfies IndexEntry;
const MUSIC_SQL = `create table artists (id int primary key, name text);
  create table albums (id int primary key, artist_id int references artists on delete cascade);
  alter table albums replica identity full;
  insert into artists values (1, 'Ann'), (2, 'Bo'); insert into albums values (10, 1), (11, 1), (20, 2);`;
const LOUD: IndexEntry = { ...ARTISTS, fields: [ID, { name: 'name', type: 'text', transforms: ['uppercase'] }] };

/** The albums come first in the file, and must be loaded last. */
async function musicScene(options: Partial<SceneOptions> = {}) {
  const scene = await filmsScene(rig, { engine: 'typesense', sql: MUSIC_SQL, indexes: [ARTISTS], ...options });
  const reference = { typesense: { reference: `${scene.index('artists')}.id` } };
  const albums: IndexEntry = {
    name: 'albums',
    table: 'albums',
    fields: [ID, { name: 'artist_id', type: 'keyword', options: reference }],
  };
  await scene.save({ indexes: [albums, ARTISTS] });
  async function albumsBy(name: string) {
    const filter = encodeURIComponent(`$${scene.index('artists')}(name:=${name})`);
    const path = `/collections/${scene.index('albums')}/documents/search?q=*&filter_by=${filter}`;
    return (await scene.engine.call<{ found: number }>('GET', path)).found;
  }
  return { ...scene, albums, albumsBy };
}

async function check({ definition }: Pick<Scene, 'definition'>) {
  const connections = await storedConnections(rig.store, connectionNames(definition));
  const { problems } = await checkPipeline(definition, connections, rig.store);
  return problems.filter(({ path }) => path[0] === 'destinations');
}

describe.concurrent('references in Typesense', () => {
  test('entries that refer to each other are rebuilt, held, discarded, promoted and rolled back together', async () => {
    const scene = await musicScene({ release: { approval: 'manual' } });
    expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    expect(await scene.run('full', { index: 'artists' })).toMatchObject({ status: 'succeeded', targets: [{}, {}] });
    expect([await scene.albumsBy('Ann'), await check(scene)]).toEqual([2, []]);

    await scene.save({ indexes: [scene.albums, LOUD] });
    expect(await scene.run('release')).toMatchObject({ status: 'held' });
    await discardRelease(scene.context, scene.pipelineId, { index: 'albums' });
    await scene.run('incremental');
    expect(await scene.states()).toEqual(['current 2', 'current 2']);
    expect(await scene.run()).toMatchObject({ status: 'held' });
    const run = await promoteRelease(scene.context, scene.pipelineId, { index: 'albums' });
    expect(await scene.finished(run as Run)).toMatchObject({ status: 'succeeded' });
    expect([await scene.albumsBy('ANN'), await scene.states()]).toEqual([
      2,
      ['current 3', 'current 3', 'previous 2', 'previous 2'],
    ]);

    await scene.query("insert into artists values (3, 'Cy'); insert into albums values (30, 3)");
    expect(await scene.finished((await scene.rollBack()) as Run)).toMatchObject({ status: 'succeeded' });
    expect([await scene.albumsBy('Ann'), await scene.albumsBy('Cy'), await scene.problems()]).toEqual([2, 1, []]);
  });

  test('under live sync joins survive a release and a rollback, and new rows find each other', async () => {
    const scene = await musicScene({ onError: 'skip' });
    const run = await scene.live();
    await scene.apply(run, { indexes: [scene.albums, LOUD] });
    await eventually(scene.states, 30_000).toEqual(['current 3', 'current 3', 'previous 2', 'previous 2']);
    await scene.query("insert into artists values (3, 'Cy'); insert into albums values (30, 3)");
    await eventually(() => scene.albumsBy('CY'), 30_000).toEqual(1);
    await scene.rollBack();
    await eventually(() => scene.albumsBy('Cy'), 30_000).toEqual(1);
    await scene.following(run, 30_000);
    await scene.engine.call('DELETE', `/collections/${scene.index('artists')}`);
    await eventually(() => scene.albumsBy('Ann'), 30_000).toEqual(2);
    expect(await scene.rejections()).toEqual([]);
  });

  test('a group is cleared and loaded again, and a circle is refused', async () => {
    const scene = await musicScene({ destination: { dataMode: 'clear' } });
    for (let runs = 0; runs < 2; runs++) expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    expect(await scene.albumsBy('Ann')).toBe(2);
    const back = { typesense: { fields: [{ name: 'name', reference: `${scene.index('albums')}.id` }] } };
    await scene.save({ indexes: [scene.albums, { ...ARTISTS, options: back }] });
    expect(await scene.run()).toMatchObject({ error: { code: 'circular_references' } });
  });

  test('a reference from outside refuses a swap, and a clear or a delete unless that is allowed', async () => {
    const scene = await rig.scene({ engine: 'typesense', sql: MUSIC_SQL, indexes: [ARTISTS] });
    await scene.run();
    const [fans, { call, count }] = [scene.index('fans'), scene.engine];
    await call('POST', '/collections', {
      name: fans,
      fields: [{ name: 'of', type: 'string', reference: `${scene.index()}.id` }],
    });
    for (const of of ['1', '2']) await call('POST', `/collections/${fans}/documents/import`, { of });
    const refusal = { code: 'referenced_from_outside', message: expect.stringContaining(fans) };
    expect([await check(scene), (await scene.run()).error]).toMatchObject([[refusal], refusal]);

    const [destination] = scene.definition.destinations as [Destination];
    await scene.query('delete from artists where id = 2');
    expect((await scene.run('incremental')).error).toMatchObject({ code: 'cascading_delete' });
    await scene.save({ destinations: [{ ...destination, dataMode: 'clear' }] });
    expect([(await scene.run()).error?.code, await count(fans)]).toEqual(['cascading_delete', 2]);
    await scene.save({ destinations: [{ ...destination, dataMode: 'clear', allowCascade: true }] });
    expect([(await scene.run()).error, await count(fans)]).toEqual([null, 0]);
  });
});

describe.concurrent('what the engine makes', () => {
  test('a Typesense embedding takes its key by reference, survives swaps, verifies clean and is paid for once', async () => {
    const embed = { from: ['title'], model_config: { model_name: 'openai/small', api_key: { env: 'EMBED_KEY' } } };
    const entry: IndexEntry = {
      ...THINGS,
      fields: [
        ...THINGS.fields,
        { name: 'unkept', column: 'title', type: 'text', options: { typesense: { store: false } } },
      ],
      options: { typesense: { fields: [{ name: 'meaning', type: 'float[]', embed }] } },
    };
    const engine = await testEngine('typesense', 30);
    rig.later(engine.stop);
    const scene = await rig.scene({ engine: 'typesense', engineUrl: engine.url, sql: thingsSql(3), indexes: [entry] });
    await scene.run();
    await scene.query("update things set title = 'new' where id = 2");
    expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    expect(engine.embedded).toEqual(['thing 1', 'thing 2', 'thing 3', 'new']);
    expect((await engine.documents(scene.index())).map(({ meaning }) => meaning)).toEqual(
      Array(3).fill(expect.any(Array)),
    );
    expect(await scene.run('verify')).toMatchObject({ status: 'succeeded' });

    await scene.query("update things set title = 'newer' where id = 3");
    expect(await scene.run('repair')).toMatchObject({ targets: [{ stale: 1, written: 1, settings: 0 }] });
    await scene.save({ destinations: [{ ...scene.definition.destinations[0]!, dataMode: 'append' }] });
    expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    expect(engine.embedded!.slice(4)).toEqual(['newer']);
  });

  test('a default pipeline carries over with its output, which alone is left out of a comparison', async () => {
    const scene = await rig.scene({ sql: thingsSql(3), indexes: [THINGS] });
    const { call } = scene.engine;
    await scene.run();
    await call('PUT', `/_ingest/pipeline/${scene.name}`, {
      processors: [{ uppercase: { field: 'title', target_field: 'made.loud' } }],
    });
    rig.later(() => call('DELETE', `/_ingest/pipeline/${scene.name}`));
    await call('PUT', `/${scene.index()}/_mapping`, {
      properties: { made: { properties: { loud: { type: 'keyword' } } } },
    });
    await call('PUT', `/${scene.index()}/_settings`, { default_pipeline: scene.name });
    expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    expect((await scene.documents())[0]).toEqual({ id: 1, title: 'thing 1', made: { loud: 'THING 1' } });
    await scene.query("update things set title = 'new' where id = 2");
    const verified = await scene.run('verify');
    expect(await scene.drift(verified)).toMatchObject([{ documentId: '2', differences: [{ path: 'title' }] }]);
  });

  test('live sync forces no refresh on an index that puts them off', async () => {
    const proxy = await engineProxy(rig);
    const scene = await rig.scene({
      sql: thingsSql(3),
      indexes: [THINGS],
      engineUrl: proxy.url,
      destination: { refreshInterval: '1h' },
    });
    await scene.live();
    proxy.reset();
    await scene.query("insert into things values (4, 'new')");
    const since = () => proxy.seen.slice(proxy.seen.findIndex((line) => WRITES.test(line)) >>> 0);
    await eventually(() => since().filter((line) => line.endsWith('/_count')).length > 3, 30_000).toEqual(true);
    expect([proxy.seen.join().includes('_refresh'), await scene.engine.count(scene.index())]).toEqual([false, 3]);
  });

  test('a Typesense follower that is behind neither fails a load nor shows as drift', async () => {
    const proxy = await engineProxy(rig, 'typesense');
    const scene = await rig.scene({ engine: 'typesense', engineUrl: proxy.url, sql: thingsSql(3), indexes: [THINGS] });
    // After each change, the next two reads are answered as they were before it.
    const earlier = new Map<string, Reply>();
    let behind = 0;
    proxy.inject(/^(POST|PUT) /, (_, forward) => ((behind = 2), forward()));
    proxy.inject(/^GET \/collections\/[^/]+$/, async ({ path }, forward) => {
      if (behind-- <= 0) earlier.set(path, await forward());
      return earlier.get(path) ?? { status: 404, body: '{}' };
    });
    expect(await scene.run()).toMatchObject({ status: 'succeeded' });
    const stale = proxy.inject(/\/export$/, () => ({ status: 200, body: '' }), 1);
    expect([(await scene.run('verify')).status, stale.hits]).toEqual(['succeeded', 1]);
  });

  test.each<[StoringEngine, IndexEntry['options'], string]>([
    ['opensearch', { opensearch: { mappings: { properties: { title: { analyzer: 'englsh' } } } } }, 'englsh'],
    ['elasticsearch', { elasticsearch: { mappings: { properties: { title: { analyzer: 'englsh' } } } } }, 'englsh'],
    ['meilisearch', { meilisearch: { settings: { synonym: {} } } }, 'synonym'],
    ['typesense', { typesense: { default_sorting_field: 'rnk' } }, 'rnk'],
  ])('check tries the real mapping on %s, and leaves nothing behind', async (engine, options, words) => {
    const proxy = await engineProxy(rig, engine);
    const scene = await rig.scene({
      engine,
      engineUrl: proxy.url,
      sql: thingsSql(1),
      indexes: [
        { ...THINGS, name: 'right' },
        { ...THINGS, options },
      ],
    });
    expect(await check(scene)).toMatchObject([{ severity: 'error', message: expect.stringContaining(words) }]);
    const tried = uniq(proxy.seen.join().match(/indexloom_test_[0-9a-f]+/g)!);
    expect(await Promise.all([scene.name, ...tried].map(scene.engine.indexes))).toEqual([[], [], [], []]);
  });
});
