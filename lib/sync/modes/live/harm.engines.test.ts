import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { startTcpProxy } from '@/lib/local/testing/tcp-proxy';
import { uniqueName } from '@/lib/local/testing/test-database';
import { throwawayPostgres, type ThrowawayPostgres } from '@/lib/local/throwaway';
import { waitFor } from '@/lib/local/wait-for';
import { withClient } from '@/lib/local/with-client';
import type { Field } from '@/lib/model/definition/field';
import { TIMINGS } from '@/lib/model/runs/timings';
import { checkMode } from '@/lib/services/live/check-mode';
import { stopLive } from '@/lib/services/live/stop-live';
import { sourceAt } from '@/lib/sources/postgres/testing/use-database';
import { applyVersion } from '@/lib/store/runs/control';
import { openStore } from '@/lib/store/store';
import { createTestStore } from '@/lib/store/testing/create-test-store';
import { expectIndexed } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql, NAME } from '@/lib/sync/testing/items';
import { engineProxy } from '@/lib/sync/testing/proxy';
import { createRig, useRig } from '@/lib/sync/testing/rig';
import type { Scene } from '@/lib/sync/testing/scene';

// The sources are on a server of their own, with the 100 connections that Postgres has by default.

let server: ThrowawayPostgres;
beforeAll(async () => void (server = await throwawayPostgres({ max_connections: 100 })));
afterAll(() => server.stop());
const rig = useRig();

/** The first and last rows are small, so that no sample foresees the 40 MB between them. */
const LARGE = `create table makers (id int primary key, label text); insert into makers values (1, 'old');
  create table items (id int primary key, name text, body text, maker_id int default 1); create index on items (maker_id);
  insert into items select i, 'old', repeat('x', case when i between 9 and 1008 then 40000 else 0 end) from generate_series(1, 1016) i;`;
const FIELDS = [
  ID,
  NAME,
  { name: 'body', type: 'text', options: { opensearch: { index: false } } },
  { name: 'maker', kind: 'value', table: 'makers', match: { maker_id: 'id' }, column: 'label', type: 'keyword' },
] as const satisfies Field[];

describe.each(['the engine', "the app's database"])('while %s hangs', (what) => {
  test(
    'the application can alter a table during a load, a burst of large rows and a fan-out',
    { timeout: 240_000 },
    async () => {
      const direct = await createTestStore();
      const link = await startTcpProxy(direct.url);
      const store = openStore({ url: link.url, secret: direct.secret, role: 'test' });
      const own = await createRig(direct);
      const worker = await own.startWorker({ store });
      onTestFinished(async () => {
        link.set('open');
        await worker.stop().then(() => store.pool.end());
        await own.close().finally(link.stop);
      });
      const proxy = await engineProxy(own);
      const scene = await itemsScene(own, LARGE, { fields: FIELDS }, { serverUrl: server.url, engineUrl: proxy.url });
      const alter = () => scene.query(`set lock_timeout = '8s'; alter table items add ${uniqueName()} int`);
      const count = async (field: string, value: string) =>
        (await scene.engine.call<{ count: number }>('GET', `/${scene.index()}/_count?q=${field}:${value}`)).count;

      /** Begins the hang once the work has reached the engine, which is in the middle of reading the source. */
      async function alterDuring(work: () => Promise<unknown>) {
        const held = proxy.hold(holdRequest, WRITES, Infinity);
        await work();
        await held.reached();
        if (what !== 'the engine') {
          link.set('stalled');
          await held.release();
        }
        await alter().finally(() => Promise.all([link.set('open'), held.release()]));
      }

      await alterDuring(() => scene.start('live'));
      await eventually(() => count('name', 'old')).toEqual(1016);
      await alterDuring(() => scene.query("update items set name = 'new'"));
      await eventually(() => count('name', 'new')).toEqual(1016);

      const fanOut = () => scene.query("update makers set label = 'new'");
      if (what === 'the engine') await alterDuring(fanOut);
      else {
        // 1. Capture waits for a lock, on its way from the maker to the items. 2. The hang begins. 3. It gets the lock.
        await withClient(scene.database.url, async (holder) => {
          await holder.query('begin; lock items');
          await fanOut();
          await waitFor(
            async () =>
              (
                await scene.query(
                  "select from pg_stat_activity where wait_event = 'relation' and query ilike '%distinct%'",
                )
              ).length,
          );
          link.set('stalled');
        });
        await alter().finally(() => link.set('open'));
      }
      await eventually(() => count('maker', 'new')).toEqual(1016);
    },
  );
});

test(
  'twenty live pipelines converge within one budget, and the application can log in throughout',
  { timeout: 300_000 },
  async () => {
    // A server that no earlier test has used, so that only these twenty count against the budget.
    const shared = await throwawayPostgres({ max_connections: 100 });
    onTestFinished(shared.stop);
    const OURS =
      "select count(*)::int from pg_stat_activity where application_name like 'indexloom %' and backend_type = 'client backend'";
    const seen: number[] = [];
    let done = false;
    const logins = (async () => {
      for (; !done; await sleep(100))
        seen.push((await withClient(shared.url, (client) => client.query(OURS))).rows[0].count);
    })();
    // With the usual timings, since twenty runs that poll as eagerly as one test's would take all of a small machine.
    const own = await createRig();
    onTestFinished(own.close);
    await own.startWorker({ timings: TIMINGS });
    const options = { serverUrl: shared.url, engine: 'meilisearch', destination: {} };
    const scenes = await Promise.all(range(20).map(() => itemsScene(own, itemsSql(50), {}, options)));
    try {
      const runs = await Promise.all(scenes.map((scene) => scene.start('live')));
      for (const [at, scene] of scenes.entries()) await scene.following(runs[at]);
      await Promise.all(
        scenes.map((scene) => scene.query("update items set name = 'new'; delete from items where id > 40")),
      );
      for (const scene of scenes) await expectIndexed(scene, ALL_ITEMS);
    } finally {
      done = true;
      await logins;
    }
    // A backend may be listed for a moment after its client has gone.
    expect(Math.max(...seen)).toBeLessThanOrEqual(14);
    await Promise.all(scenes.map((scene) => stopLive(own.store, scene.pipelineId)));
  },
);

test("the server's last free connections are left to others", async () => {
  const small = await throwawayPostgres({ max_connections: 20 });
  const others = range(14).map(() => new pg.Client(small.url));
  const source = sourceAt(small.url);
  onTestFinished(() => Promise.all([source.close(), ...others.map((client) => client.end())]).then(small.stop));
  for (const client of others) await client.connect();
  // Of 20, three are kept for superusers and two for others, so one is left for us.
  const pids = await Promise.all(
    range(8).map(() => source.read((client) => client.query('select pg_backend_pid() as pid, pg_sleep(0.05)'))),
  );
  expect(new Set(pids.map(({ rows }) => rows[0].pid)).size).toBe(1);

  await source.close();
  others.push(new pg.Client(small.url));
  await others.at(-1)!.connect();
  const late = sourceAt(small.url);
  await expect(late.read((client) => client.query('select')).finally(late.close)).rejects.toMatchObject({
    code: 'source_crowded',
  });
});

describe.concurrent('live sync does no harm', () => {
  const slots = (scene: Scene) => scene.query('select from pg_replication_slots where database = current_database()');

  test('with every entry disabled: its WAL is still measured, and released past the limit', async () => {
    const scene = await itemsScene(rig, `${itemsSql(3)} create table noise (n int);`, {}, { serverUrl: server.url });
    const run = await scene.live();
    await scene.save({ indexes: [{ ...ITEMS, enabled: false }] });
    await applyVersion(rig.store.db, run.id);
    await scene.until(run, (now) => now.status === 'degraded');
    await scene.query('insert into noise select generate_series(1, 100000); delete from items where id = 1');
    await eventually(async () => (await scene.status()).live!.retainedWalBytes! > 5_000_000).toEqual(true);
    expect(await slots(scene)).toHaveLength(1);

    await scene.save({ maxRetainedWalMb: 2 });
    await eventually(() => slots(scene)).toEqual([]);
    await eventually(async () => (await scene.log(run)).join().includes('over maxRetainedWalMb')).toEqual(true);
    await scene.save({ indexes: [ITEMS] });
    await applyVersion(rig.store.db, run.id);
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('when a published table loses its primary key: it leaves the publication, and comes back with the key', async () => {
    const scene = await itemsScene(rig, itemsSql(3), {}, { serverUrl: server.url });
    const run = await scene.live();
    await scene.query('alter table items drop constraint items_pkey');
    await eventually(() => scene.query("update items set name = 'new'"), 30_000).toEqual([]);
    await eventually(async () => (await scene.log(run)).join().includes('no longer has the table')).toEqual(true);
    await scene.query('alter table items add primary key (id)');
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('when a partitioned table, published through its root, loses its primary key', async () => {
    const sql = `create table items (id int primary key, name text) partition by range (id);
      create table low partition of items default; insert into items values (1, 'old');`;
    const scene = await itemsScene(rig, sql, {}, { serverUrl: server.url });
    await scene.query(`create publication indexloom_${scene.name} for table items`);
    await scene.live();
    await scene.query('alter table items drop constraint items_pkey');
    await eventually(() => scene.query("update items set name = 'new'"), 30_000).toEqual([]);
  });

  test(
    'on Postgres 18, with full identity and a generated column; an older one warns of the upgrade',
    { timeout: 600_000 },
    async () => {
      const sql = `${itemsSql(3)} alter table items add loud text generated always as (upper(name)) stored, replica identity full;`;
      const check = async ({ database: { url }, definition: pipeline }: Scene, fix?: boolean) =>
        checkMode({ source: { type: 'postgres', name: 'db', url }, pipeline, mode: 'live', fix });
      const [older, newer] = await Promise.all([
        throwawayPostgres({}, await olderVersion()),
        throwawayPostgres({}, 18),
      ]);
      const own = await createRig();
      await own.startWorker();
      try {
        const before = await check(await itemsScene(own, sql, {}, { serverUrl: older.url }));
        expect(before).toContainEqual(expect.objectContaining({ name: 'Upgrade to Postgres 18', status: 'warning' }));

        const scene = await itemsScene(own, sql, {}, { serverUrl: newer.url });
        const update = (name: string) => scene.query(`update items set name = '${name}'`);
        await scene.query(`create publication indexloom_${scene.name} for table items`);
        await expect(update('refused')).rejects.toMatchObject({ code: '42P10' });
        expect((await check(scene)).find(({ name }) => name === 'Publication')?.sql).toContain(
          'publish_generated_columns = stored',
        );
        await scene.live();
        expect(await scene.query('select failover from pg_replication_slots')).toEqual([{ failover: true }]);
        await update('mended at the start');
        await scene.query(`alter publication indexloom_${scene.name} set (publish_generated_columns = none)`);
        await eventually(() => update('mended while it runs')).toEqual([]);
        await expectIndexed(scene, ALL_ITEMS);
      } finally {
        await own.close();
        await Promise.all([older.stop(), newer.stop()]);
      }
    },
  );
});

/** The version at hand, unless that is 18 already. */
async function olderVersion() {
  const { rows } = await withClient(server.url, (client) => client.query('show server_version_num'));
  return Math.min(17, Math.floor(rows[0].server_version_num / 10_000));
}
