import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { holdReply, holdRequest } from '@/lib/destinations/testing/faults';
import { searchIndex } from '@/lib/services/inspection/search-index';
import { listTimeline } from '@/lib/services/monitoring/history';
import { previewChanges } from '@/lib/services/releases/changes';
import { runSearchTests } from '@/lib/services/releases/search-tests';
import { isGeneration } from '@/lib/store/generations/generations';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { generations } from '@/lib/store/schema/generations';
import { expectIndexed } from '../testing/books';
import { eventually } from '../testing/eventually';
import { ALL_FILMS, FILMS, FILMS_SQL, filmsScene, LOUD, LOUD_FILMS, RATING, TITLE } from '../testing/films';
import { ID } from '../testing/items';
import { engineProxy } from '../testing/proxy';
import { useRig } from '../testing/rig';
import { dropAbandoned } from './drop';

const rig = useRig({ timings: { countMs: 1000, inspectMs: 1000 } });
const UNSEARCHABLE = {
  ...FILMS,
  fields: [ID, { name: 'code', kind: 'constant', value: 'x', type: 'text', searchable: true }, RATING],
};

async function secondDestination(scene, type = 'meilisearch') {
  const engine = await rig.engine(type);
  rig.later(() => engine.dropAll(scene.name));
  const connection = await scene.connect('_other', engine.connection());
  await scene.save({ destinations: [...scene.definition.destinations, { connection }] });
  return engine;
}

describe.concurrent.each(STORING_ENGINES)('on %s', (engine) => {
  test('a batch release that fails a test is held, and a mended one is promoted and rolled back', async () => {
    const scene = await filmsScene(rig, { engine, release: { approval: 'manual' } });
    await scene.run();
    await scene.save({ indexes: [UNSEARCHABLE] });
    expect(await scene.run()).toMatchObject({ status: 'held' });
    const [{ held }] = await scene.releases();
    expect(held.verdict.holds.map(({ gate }) => gate)).toEqual(['tests', 'probes', 'approval']);
    expect(await scene.problems()).toMatchObject([
      { name: 'release', message: expect.stringContaining('"dinosaur" has 0 hits') },
    ]);
    const search = async (side) =>
      (
        await searchIndex(scene.context, scene.pipelineId, {
          destination: `${scene.name}_search`,
          index: scene.index(),
          side,
          query: 'dinosaur',
          filters: [],
          limit: 5,
        })
      ).total;
    expect([await search('serving'), await search('candidate')]).toEqual([3, 0]);

    // An incremental run keeps the old index fresh, and does not build the held one again.
    await scene.query('delete from films where id = 120');
    expect(await scene.run('incremental')).toMatchObject({ status: 'held', targets: [{ written: 0, deleted: 1 }] });
    await scene.save({ indexes: [LOUD] });
    expect(await scene.run('release')).toMatchObject({ status: 'held' });
    await expectIndexed(scene, ALL_FILMS);
    await scene.query('delete from films where id = 119');
    expect(await scene.finished(await scene.promote())).toMatchObject({ status: 'succeeded' });
    await expectIndexed(scene, LOUD_FILMS);

    await scene.query("delete from films where id = 118; update films set title = 'New' where id = 9");
    const [back, again] = [await scene.rollBack(), await scene.rollBack()];
    expect(again.id).toBe(back.id);
    expect(await scene.finished(back)).toMatchObject({ status: 'succeeded' });
    await expectIndexed(scene, ALL_FILMS);
    expect(await loadVersion(rig.store.db, scene.pipelineId)).toMatchObject({
      version: 4,
      definition: { indexes: [FILMS] },
    });
    expect([await scene.states(), await scene.problems()]).toEqual([['current 1', 'previous 3'], []]);
    expect(await scene.run('incremental')).toMatchObject({ status: 'succeeded', targets: [{ written: 0 }] });

    await scene.discard();
    expect(await scene.engine.indexes(scene.name)).toHaveLength(1);
    await expect(scene.rollBack()).rejects.toMatchObject({ code: 'conflict' });
    const { items } = await listTimeline(scene.context, scene.pipelineId, { limit: 50 });
    expect(items.flatMap((item) => (item.kind === 'release' ? `${item.action} by ${item.by}` : []))).toEqual([
      ...['discard by key ci', 'rollback by key ci', 'promote by key ci'],
      ...['hold by Indexloom', 'hold by Indexloom'],
    ]);
  });

  test('under steady writes, searches never fail or come back empty through a promotion and a rollback', async () => {
    const scene = await filmsScene(rig, { engine, release: { approval: 'manual' } });
    const run = await scene.live();
    await eventually(() => scene.engine.count(scene.index())).toEqual(120);
    const seen: unknown[] = [];
    /** Writes and searches for as long as `work` takes. */
    async function busily(work: () => Promise<unknown>) {
      let done = false;
      const keep = async (step: () => Promise<unknown>) => {
        while (!done) await step().then(() => sleep(40));
      };
      const loops = Promise.all([
        keep(() => scene.query('update films set rating = rating + 1 where id = 4 + (random() * 50)::int')),
        keep(async () =>
          seen.push(await scene.engine.documents(scene.index()).then(({ length }) => length > 100, String)),
        ),
      ]);
      await work().finally(() => (done = true));
      await loops;
    }

    await busily(async () => {
      await scene.apply(run, { indexes: [LOUD] });
      await eventually(scene.states).toEqual(['current 1', 'held 2']);
      await scene.query('delete from films where id = 120');
      await scene.promote();
      await eventually(scene.states).toEqual(['current 2', 'previous 1']);
    });
    await expectIndexed(scene, LOUD_FILMS);
    await busily(async () => {
      await scene.query('delete from films where id between 110 and 119');
      await scene.rollBack();
      await eventually(scene.states).toEqual(['current 1', 'previous 2']);
    });
    await expectIndexed(scene, ALL_FILMS);
    expect(new Set(seen)).toEqual(new Set([true]));
    await scene.following(run);
    expect((await scene.log(run)).filter((line) => line === 'Loading.')).toHaveLength(2);
    expect(await scene.run('verify')).toMatchObject({ status: 'succeeded' });
  });
});

describe.concurrent('only what changed is paid for', () => {
  test('settings change in place with no read, are undone when they break search, and can be rolled back', async () => {
    const scene = await filmsScene(rig);
    const meilisearch = await secondDestination(scene);
    await scene.run();
    const ids = async () => (await scene.generations()).map(({ id }) => id);
    const [before, settings] = [await ids(), () => meilisearch.call('GET', `/indexes/${scene.index()}/settings`)];
    await meilisearch.call('PATCH', `/indexes/${scene.index()}/settings`, { stopWords: ['made'] });
    const withSettings = (own) => ({ indexes: [{ ...FILMS, options: { meilisearch: { settings: own } } }] });
    const costs = async (change) =>
      (
        await previewChanges(scene.context, scene.pipelineId, { definition: { ...scene.definition, ...change } })
      ).costs.map(({ work }) => work);

    const synonyms = withSettings({ synonyms: { lizard: ['dinosaur'] } });
    expect(await costs(synonyms)).toEqual(['nothing', 'settings']);
    expect(await costs({ indexes: [{ ...FILMS, search: { stopWords: ['the'] } }] })).toEqual(['rebuild', 'settings']);
    await scene.save(synonyms);
    expect(await scene.run('release')).toMatchObject({ status: 'succeeded', targets: [{ read: 0 }, { read: 0 }] });
    expect([await settings(), await scene.problems()]).toMatchObject([{ synonyms: { lizard: ['dinosaur'] } }, []]);

    await scene.save(withSettings({ distinctAttribute: 'rating', stopWords: ['film'] }));
    expect(await scene.run('release')).toMatchObject({ status: 'held' });
    expect(await settings()).toMatchObject({
      distinctAttribute: null,
      stopWords: ['made'],
      synonyms: { lizard: ['dinosaur'] },
    });
    expect(await scene.problems()).toMatchObject([{ name: 'release', message: expect.stringContaining('taken back') }]);

    expect(await scene.finished(await scene.rollBack())).toMatchObject({ status: 'succeeded' });
    expect([(await settings()).synonyms, await ids(), await scene.problems()]).toEqual([{}, before, []]);
  });

  test('following a renamed column takes a pass and no rebuild; an edit that changes one document takes one', async () => {
    const scene = await filmsScene(rig, { engine: 'meilisearch' });
    const run = await scene.live();
    await scene.query(
      "alter table films rename title to name; update films set name = 'Changed meanwhile' where id = 50",
    );
    await scene.until(run, (now) => now.status === 'degraded');
    const renamed = { ...FILMS, fields: [ID, { ...TITLE, column: 'name' }, RATING] };
    await scene.apply(run, { indexes: [renamed] });
    await eventually(scene.states).toEqual(['current 2']);
    await scene.following(run);
    await scene.query("update films set name = 'Later' where id = 51");
    await expectIndexed(scene, 'select id, name as title, rating from films order by id');
    expect((await scene.log(run)).filter((line) => line === 'Loading.')).toHaveLength(1);

    await scene.apply(run, { indexes: [{ ...renamed, filters: [{ column: 'id', op: 'neq', value: 77 }] }] });
    await eventually(scene.states).toEqual(['current 3', 'previous 2']);
  });

  test('the changes of an edit are counted on a sample, or on every row', async () => {
    const scene = await filmsScene(rig, {
      sql: `${FILMS_SQL} insert into films (id, title) select i, 'X' from generate_series(121, 1000) i`,
    });
    await scene.run();
    const definition = {
      ...scene.definition,
      indexes: [{ ...LOUD, filters: [{ column: 'id', op: 'lte', value: 595 }] }],
    };
    const changes = async (all) => (await previewChanges(scene.context, scene.pipelineId, { definition, all })).indexes;
    const fields = [{ field: 'title', changed: 120 }];
    expect(await changes(false)).toMatchObject([
      { sampled: true, compared: 500, added: 0, removed: 250, changed: 120, fields },
    ]);
    const [whole] = await changes(true);
    expect(whole).toMatchObject({
      index: 'films',
      servingVersion: 1,
      sampled: false,
      compared: 1000,
      removed: 405,
      changed: 120,
      fields,
    });
    expect(whole.examples[0]).toEqual({
      key: ['1'],
      change: 'changed',
      differences: [{ path: 'title', before: '"Dinosaur 1"', after: '"DINOSAUR 1"' }],
    });
  });
});

describe.concurrent('a release', () => {
  test('with no tests is held when search would be dead, and is not built again once it is discarded', async () => {
    const untested = { ...FILMS, tests: undefined };
    const scene = await filmsScene(rig, { engine: 'meilisearch', indexes: [untested] });
    const run = await scene.live();
    await scene.apply(run, {
      indexes: [{ ...LOUD, tests: undefined, options: { meilisearch: { settings: { distinctAttribute: 'rating' } } } }],
    });
    await eventually(scene.problems).toMatchObject([{ message: expect.stringContaining('from 120 hits to 1.') }]);
    await scene.discard();
    await eventually(scene.problems).toMatchObject([
      { message: expect.stringContaining('Its release was discarded by') },
    ]);
    await scene.query('delete from films where id = 1');
    await expectIndexed(scene, ALL_FILMS);
    await scene.following(run);
    expect([await scene.states(), await scene.engine.indexes(scene.name)]).toEqual([['current 1'], [scene.index()]]);
  });

  test('that only its test held serves once the test is mended; the patrol then notices when search breaks', async () => {
    const scene = await filmsScene(rig);
    const run = await scene.live();
    await scene.apply(run, { indexes: [{ ...LOUD, tests: [{ query: 'dinosaur', excludes: [2] }] }] });
    await eventually(scene.states).toEqual(['current 1', 'held 2']);
    await scene.apply(run, { indexes: [LOUD] });
    await eventually(scene.states).toEqual(['current 2', 'previous 1']);
    await scene.query('delete from films where id = 2');
    await eventually(scene.problems).toMatchObject([
      { name: 'search', status: 'failing', message: expect.stringContaining('lacks key 2 in its first 10') },
    ]);
    expect(await runSearchTests(scene.context, scene.pipelineId)).toMatchObject({ passed: false });

    // The previous index follows what the log cannot give as keys too.
    await scene.query("truncate films; insert into films (id, title) values (7, 'Alone')");
    const [previous] = await scene.generations();
    await eventually(() => scene.engine.documents(previous.stagingName)).toEqual([
      { id: 7, title: 'Alone', rating: 1 },
    ]);
    await rig.store.db
      .update(generations)
      .set({ keepUntil: new Date(0) })
      .where(isGeneration(previous.id));
    await dropAbandoned({ store: rig.store, env: {} });
    expect([await scene.states(), (await scene.engine.indexes(scene.name)).length]).toEqual([['current 2'], 1]);
  });

  test('is rolled back in every destination, and says so when the old mapping no longer fits', async () => {
    const scene = await filmsScene(rig);
    const meilisearch = await secondDestination(scene);
    await scene.run();
    await scene.save({ indexes: [{ ...FILMS, fields: [ID, TITLE] }] });
    await scene.run();
    expect(await scene.releases()).toMatchObject([
      { previous: { removedFields: ['rating'] } },
      { previous: { version: 2 } },
    ]);
    await scene.query('alter table films drop rating');
    expect(await scene.finished(await scene.rollBack())).toMatchObject({ status: 'succeeded' });
    for (const engine of [scene.engine, meilisearch])
      expect((await engine.documents(scene.index()))[0]).toHaveProperty('rating', 1);
    expect(await scene.problems()).toMatchObject([
      { name: 'index', message: expect.stringContaining('documents are stale') },
    ]);
  });
});

describe.concurrent('a swap that lands a second time, long after, is put right', () => {
  const swapAgain = async ({ engine, name }) =>
    engine.call('POST', '/swap-indexes', [{ indexes: await engine.indexes(name) }]);

  async function displacedRelease() {
    const scene = await filmsScene(rig, { engine: 'meilisearch' });
    await scene.run();
    await scene.save({ indexes: [LOUD] });
    await scene.run();
    await swapAgain(scene);
    await expectIndexed(scene, ALL_FILMS);
    return scene;
  }

  test('by live sync, though a write to the wrong index is confirmed only later', async () => {
    const proxy = await engineProxy(rig, 'meilisearch');
    const scene = await filmsScene(rig, { engine: 'meilisearch', engineUrl: proxy.url });
    const run = await scene.live();
    await scene.apply(run, { indexes: [LOUD] });
    await eventually(scene.states).toEqual(['current 2', 'previous 1']);
    await scene.following(run);
    const [{ stagingName }] = await scene.generations();
    const titleIn = async (index) => (await scene.engine.documents(index)).find(({ id }) => id === 9).title;

    // 1. The indexes change places before the patrol's look. 2. Each takes the other's write, and one reply is slow.
    const look = proxy.hold(holdRequest, new RegExp(`^GET /indexes/${scene.index()}$`));
    await look.reached();
    await swapAgain(scene);
    const reply = proxy.hold(holdReply, new RegExp(`^POST /indexes/${stagingName}/documents\\?`));
    await scene.query("update films set title = 'Between' where id = 9");
    await eventually(() => Promise.all([scene.index(), stagingName].map(titleIn))).toEqual(['BETWEEN', 'Between']);
    // 3. The patrol sees it, and has time to act too early. 4. The reply comes.
    await look.release();
    await sleep(5000);
    await reply.release();

    await expectIndexed(scene, LOUD_FILMS);
    await scene.following(run);
    await scene.rollBack();
    await expectIndexed(scene, ALL_FILMS);
  });

  test('by the next batch run, and before a rollback', async () => {
    const scene = await displacedRelease();
    expect(await scene.run('incremental')).toMatchObject({ status: 'succeeded' });
    await expectIndexed(scene, LOUD_FILMS);

    await swapAgain(scene);
    await expectIndexed(scene, ALL_FILMS);
    expect(await scene.finished(await scene.rollBack())).toMatchObject({ status: 'succeeded' });
    await expectIndexed(scene, ALL_FILMS);
    expect(await scene.states()).toEqual(['current 1', 'previous 2']);
  });

  test('before the next release keeps the index for a rollback', async () => {
    const scene = await displacedRelease();
    await scene.save({ indexes: [{ ...FILMS, fields: [ID, TITLE] }] });
    await scene.run();
    await expectIndexed(scene, 'select id, title from films order by id');
    await scene.finished(await scene.rollBack());
    await expectIndexed(scene, LOUD_FILMS);
  });
});
