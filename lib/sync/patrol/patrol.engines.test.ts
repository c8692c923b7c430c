import { eq } from 'drizzle-orm';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { DEFAULT_THRESHOLDS } from '@/lib/model/monitoring/alert';
import { alertConditions } from '@/lib/model/monitoring/alert-conditions';
import { commandContext } from '@/lib/services/context';
import { traceKey } from '@/lib/services/inspection/trace-key';
import { stopLive } from '@/lib/services/live/stop-live';
import { pendingWatermark } from '@/lib/store/generations/pending-keys';
import { readHealthFacts } from '@/lib/store/monitoring/health-facts';
import { applyVersion } from '@/lib/store/runs/control';
import { doubts } from '@/lib/store/schema/generations';
import { expectIndexed, PROMPT } from '../testing/books';
import { eventually } from '../testing/eventually';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql, NAME } from '../testing/items';
import { engineProxy } from '../testing/proxy';
import { EAGER_PATROL, useRig } from '../testing/rig';
import { expectSlotToCatchUp } from '../testing/slot';

// Nothing here starts a repair or sets an option: live sync must come right by itself, and with no rebuild.

const rig = useRig({ timings: EAGER_PATROL });
const REVIEWS = { name: 'reviews', kind: 'count', table: 'reviews', match: { id: 'item_id' } };
const WITH_REVIEWS =
  'select id, (select count(*)::int from reviews where item_id = items.id) as reviews from items order by id';

async function live(sql, entry?, options?) {
  const scene = await itemsScene(rig, sql, entry, options);
  const run = await scene.live();
  const [{ id }] = await scene.generations();
  return {
    scene,
    run,
    counts: async () => (await scene.targets(run))[0],
    async expectNoRebuild() {
      await scene.following(run);
      expect(await scene.generations()).toMatchObject([{ id, state: 'current' }]);
    },
  };
}

describe.concurrent('what the log cannot show', () => {
  test.each([
    ['a filter', { column: 'expires_at', op: 'gt', value: 'now' }],
    ['raw SQL', { raw: 'expires_at is null or expires_at > now()' }],
  ])('a row goes when it is due, and another comes, with no pass: %s', async (_, filter) => {
    const sql = `${itemsSql(3)} alter table items add expires_at timestamptz default 'infinity', add shown_at timestamp default '2020-01-01';`;
    const { scene } = await live(sql, { filters: [filter, { column: 'shown_at', op: 'lte', value: 'now' }] });
    await scene.query(`update items set expires_at = now() + interval '3 s' where id = 1;
      insert into items values (4, 'later', 'infinity', (now() + interval '3 s') at time zone 'UTC')`);
    await expectIndexed(scene, 'select id, name from items where id > 1 order by id');
    expect(await scene.generations()).toMatchObject([{ unfollowed: [], passedAt: null }]);
  });

  test('a function that reads another table, of which freshness speaks only up to the last pass', async () => {
    const sql = `${itemsSql(2)} create table rates (factor int); insert into rates values (2);
      create function priced(int) returns int language sql stable as 'select $1 * factor from public.rates';`;
    const { scene, counts, expectNoRebuild } = await live(sql, {
      fields: [ID, { name: 'price', kind: 'sql', sql: 'public.priced(id)', type: 'integer' }],
    });
    await scene.query('update rates set factor = 10');
    await expectIndexed(scene, 'select id, id * 10 as price from items order by id');
    await eventually(counts).toMatchObject({ mended: 2 });
    const { freshAt, indexes, health } = await scene.status();
    expect([health, indexes[0].unfollowed[0].reason]).toEqual([
      'healthy',
      expect.stringContaining('price: This SQL calls priced()'),
    ]);
    expect(freshAt <= (indexes[0].passedAt ?? new Date())).toBe(true);
    await expectNoRebuild();
  });

  test('a value that differs on every build is kept up by read-backs too', async () => {
    const fields = [ID, { name: 'at', kind: 'sql', sql: 'clock_timestamp()::text', type: 'keyword' }];
    const { scene, counts } = await live(itemsSql(2), { fields }, { patrolSeconds: 1 });
    await eventually(scene.generations).toMatchObject([
      { comparison: { documents: 2, differed: 2, unexplained: false } },
    ]);
    await eventually(async () => (await counts()).mended >= 4).toEqual(true);
  });

  test('a view and a materialized view are live, beside a table', async () => {
    const sql = `${itemsSql(3)} create view loud as select id, upper(name) as name from items; create materialized view kept as table items;`;
    const indexes = ['items', 'loud', 'kept'].map((table) => ({ ...ITEMS, name: table, table, key: ['id'] }));
    const scene = await rig.scene({ sql, indexes, engine: 'meilisearch' });
    await scene.live();
    await scene.query(
      "update items set name = 'new' where id = 1; delete from items where id = 3; refresh materialized view kept",
    );
    for (const { name } of indexes) await expectIndexed(scene, `select * from ${name} order by id`, name);
  });

  test("next month's partition, which logs no old join values, pages nobody", async () => {
    const { scene, run, expectNoRebuild } = await live(
      `${itemsSql(2)} create table reviews (id int, month int, item_id int, primary key (id, month)) partition by list (month);
       create index on reviews (item_id); create table may partition of reviews for values in (5); alter table may replica identity full;`,
      { fields: [ID, REVIEWS] },
    );
    await scene.query('create table june partition of reviews for values in (6); insert into reviews values (1, 6, 1)');
    await expectIndexed(scene, WITH_REVIEWS);
    await expectNoRebuild();
    await eventually(scene.generations).toMatchObject([
      { unfollowed: [{ sql: expect.stringContaining('replica identity full') }] },
    ]);

    await scene.query('insert into reviews values (2, 6, 2)');
    await expectIndexed(scene, WITH_REVIEWS);
    const trace = { destination: `${scene.name}_search`, index: scene.index(), key: ['2'] };
    await eventually(() => traceKey(commandContext(rig.store), scene.pipelineId, trace)).toMatchObject({
      written: { runId: run.id, cause: 'change' },
    });
    await scene.query('update reviews set item_id = 2 where id = 1; delete from reviews where id = 2');
    await expectIndexed(scene, WITH_REVIEWS);
    expect((await scene.log(run)).join()).not.toMatch(/has recovered|will be rebuilt/);
    expect(await scene.problems()).toEqual([]);
  });

  test("a table with no primary key is never published, so the application's updates go on", async () => {
    const { scene } = await live(`${itemsSql(2)} create table reviews (item_id int); insert into reviews values (1);`, {
      fields: [ID, REVIEWS],
    });
    await scene.query('update reviews set item_id = 2');
    await expectIndexed(scene, WITH_REVIEWS);
  });

  test('TRUNCATE, a rewrite and a lost slot send only what changed', async () => {
    const { scene, counts, expectNoRebuild } = await live(itemsSql(5));
    await scene.query("truncate items; insert into items select i, 'item ' || i from generate_series(1, 4) i");
    await expectIndexed(scene, ALL_ITEMS);
    await scene.query("alter table items alter name type varchar(20) using replace(name, '1', 'one')");
    await expectIndexed(scene, ALL_ITEMS);
    const drop =
      'select pg_terminate_backend(active_pid, 5000), pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database()';
    await eventually(() => scene.query(`${drop}; delete from items where id = 4`)).toEqual([]);
    await expectIndexed(scene, ALL_ITEMS);
    await expectNoRebuild();
    await eventually(counts).toMatchObject({ written: 5 + 1, deleted: 2 });
  });

  test('a key whose type changes leaves no document under its old id', async () => {
    const { scene } = await live(itemsSql(2));
    await scene.query('alter table items alter id type numeric(5, 2)');
    await eventually(async () => (await scene.ledger()).map(({ id }) => id)).toEqual(['1.00', '2.00']);
    await expectIndexed(scene, 'select id::int, name from items order by id');
  });

  test('live sync that is started again goes on from the index that it left', async () => {
    const { scene, expectNoRebuild } = await live(itemsSql(5));
    const [{ id }] = await scene.generations();
    await expectNoRebuild();
    await stopLive(rig.store, scene.pipelineId);
    await scene.query("update items set name = 'new' where id = 1; delete from items where id = 2");
    const again = await scene.live();
    await expectIndexed(scene, ALL_ITEMS);
    await eventually(() => scene.targets(again)).toMatchObject([{ written: 1, deleted: 1 }]);
    expect(await scene.generations()).toMatchObject([{ id, runId: again.id }]);
  });

  test('a view that loses most of its rows is held back until that is allowed', async () => {
    const sql = `${itemsSql(120)} create view shown as select * from items where name <> 'hidden';`;
    const { scene, run } = await live(sql, { table: 'shown', key: ['id'] });
    await scene.query("update items set name = 'hidden' where id > 10");
    await scene.until(run, (now) => now.error?.code === 'shrink');
    expect(await scene.engine.count(scene.index())).toBe(120);
    await applyVersion(rig.store.db, run.id, { allowShrink: true });
    await expectIndexed(scene, 'select * from shown order by id');
    await scene.following(run);
    expect(await scene.generations()).toMatchObject([{ loss: null }]);
  });
});

describe.concurrent('what happens in the engine', () => {
  test.each([
    ['opensearch', (index) => ['POST', `/${index}/_delete_by_query?refresh=true`, { query: { match_all: {} } }]],
    ['meilisearch', (index) => ['DELETE', `/indexes/${index}/documents`]],
    ['typesense', (index) => ['DELETE', `/collections/${index}/documents?truncate=true`]],
  ])('%s loses its documents', async (engine, empty) => {
    const { scene, counts, expectNoRebuild } = await live(itemsSql(4), {}, { engine, destination: {} });
    await eventually(() => scene.engine.count(scene.index())).toEqual(4);
    await scene.engine.call(...empty(scene.index()));
    await eventually(counts).toMatchObject({ mended: 4 });
    await eventually(() => scene.engine.count(scene.index())).toEqual(4);
    await expectNoRebuild();
    const [facts] = await readHealthFacts(rig.store.db, scene.pipelineId);
    expect(alertConditions(facts, DEFAULT_THRESHOLDS)).toMatchObject({
      failure: 'well',
      mends: { wrong: expect.stringContaining('mended 4 documents') },
    });
  });

  test('nothing, while rows are inserted between each count of it and of the ledger', async () => {
    const proxy = await engineProxy(rig);
    const { scene, run, counts } = await live(itemsSql(1), {}, { engineUrl: proxy.url });
    let rows = 1;
    const counted = proxy.inject(
      /_count/,
      async (_, forward) => {
        const reply = await forward();
        await scene.query(`insert into items values (${++rows}, 'new')`);
        await eventually(counts).toMatchObject({ written: rows });
        return reply;
      },
      6,
    );
    await eventually(() => counted.hits).toEqual(6);
    await expectIndexed(
      scene,
      "select id, name from items where id = 1 union select generate_series(2, 7), 'new' order by 1",
    );
    expect((await scene.log(run)).join()).not.toContain('will be compared');
  });

  test('a document is edited and another added, which leaves the count as it was', async () => {
    const { scene, counts } = await live(itemsSql(3), {}, { patrolSeconds: 2 });
    await eventually(scene.generations).toMatchObject([{ comparison: { documents: 3, differed: 0 } }]);
    const lines = [
      { index: { _id: '1' } },
      { id: 1, name: 'edited' },
      { delete: { _id: '2' } },
      { index: { _id: 'x y' } },
      { id: 9 },
    ];
    await scene.engine.call(
      'POST',
      `/${scene.index()}/_bulk?refresh=true`,
      `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`,
    );
    await expectIndexed(scene, ALL_ITEMS);
    await eventually(counts).toMatchObject({ written: 3 + 2, deleted: 1, mended: 3 });
  });

  test.each([
    [
      'meilisearch',
      'settings.searchableAttributes',
      (index) => ['PATCH', `/indexes/${index}/settings`, { searchableAttributes: ['id'], stopWords: ['the'] }],
    ],
    [
      'opensearch',
      'settings.refresh_interval',
      (index) => ['PUT', `/${index}/_settings`, { refresh_interval: '9s', max_result_window: 20_000 }],
    ],
  ])(
    'a setting of %s that the mapping owns is changed, beside one that it does not own',
    async (engine, path, change) => {
      const fields = [ID, { ...NAME, searchable: true }];
      const { scene } = await live(
        itemsSql(2),
        { fields },
        { engine, destination: engine === 'opensearch' ? PROMPT : {} },
      );
      await scene.engine.call(...change(scene.index()));
      await eventually(scene.problems).toMatchObject([
        { name: 'settings', message: expect.stringContaining(path), fix: { mode: 'repair' } },
      ]);
      const verify = await scene.run('verify');
      expect([verify.status, await scene.drift(verify)]).toMatchObject([
        'drift',
        [{ kind: 'settings', documentId: path }],
      ]);
      await scene.run('repair');
      await eventually(scene.problems).toEqual([]);
      expect((await scene.run('verify')).status).toBe('succeeded');
    },
  );

  test('a write that a proxy held lands long after its timeout, over a newer one', async () => {
    const proxy = await engineProxy(rig);
    const { scene, counts } = await live(
      itemsSql(1),
      {},
      { engineUrl: proxy.url, destination: { ...PROMPT, requestTimeoutMs: 1500 } },
    );
    const [{ id }] = await scene.generations();
    const held = proxy.hold(holdRequest);
    // 1. A write is held. 2. A newer one goes through, and is repeated. 3. The first lands.
    await scene.query("update items set name = 'older'");
    await expectIndexed(scene, ALL_ITEMS);
    await scene.query("update items set name = 'newer'");
    await expectIndexed(scene, ALL_ITEMS);
    await eventually(() => pendingWatermark(rig.store.db, id)).toEqual(0);
    await held.release();
    await rig.store.db.update(doubts).set({ at: new Date(), round: 0 }).where(eq(doubts.pipelineId, scene.pipelineId));
    await eventually(counts).toMatchObject({ mended: 1 });
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('with the patrol off, nothing is mended, and health says what goes unfollowed', async () => {
    const { scene } = await live(
      `${itemsSql(1)} create view shown as table items;`,
      { table: 'shown', key: ['id'] },
      { patrolSeconds: 0 },
    );
    await eventually(scene.problems).toMatchObject([
      { name: 'patrol', message: expect.stringContaining('The patrol is off. shown is a view') },
    ]);
  });
});

test('a small change overtakes a large one', async () => {
  const proxy = await engineProxy(rig);
  const sql = `${itemsSql(3000)} create table makers (id int primary key, label text); insert into makers values (1, 'old');
    alter table items add maker_id int default 1; create index on items (maker_id);`;
  const maker = {
    name: 'maker',
    kind: 'value',
    table: 'makers',
    match: { maker_id: 'id' },
    column: 'label',
    type: 'keyword',
  };
  const { scene } = await live(
    sql,
    { fields: [ID, maker] },
    { engineUrl: proxy.url, destination: { ...PROMPT, batchSize: 100 } },
  );
  const [{ id }] = await scene.generations();
  const held = proxy.hold(holdRequest, WRITES, Infinity);
  await scene.query("update makers set label = 'new'");
  await held.reached();
  await scene.query('delete from items where id = 3000');
  await expectSlotToCatchUp(scene);

  const bodies = [];
  proxy.inject(WRITES, (request, forward) => (bodies.push(request.body.toString()), forward()));
  await held.release();
  await eventually(() => pendingWatermark(rig.store.db, id)).toEqual(0);
  expect(bodies.length).toBeGreaterThan(25);
  expect(bodies.findIndex((body) => body.includes('"delete"'))).toBeOneOf(range(6));
});
