import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { afterAll, describe, expect, test } from 'vitest';
import { providePostgres } from '@/lib/local/postgres';
import { runProgram } from '@/lib/local/programs';
import { startTcpProxy } from '@/lib/local/testing/tcp-proxy';
import { createTestDatabase, uniqueName } from '@/lib/local/testing/test-database';
import { throwawayPostgres } from '@/lib/local/throwaway';
import { waitFor } from '@/lib/local/wait-for';
import { withClient } from '@/lib/local/with-client';
import { commandContext } from '@/lib/services/context';
import { checkMode } from '@/lib/services/live/check-mode';
import { stopLive } from '@/lib/services/live/stop-live';
import { deletePipeline } from '@/lib/services/pipelines/delete-pipeline';
import { getRun, pauseRun } from '@/lib/store/runs/control';
import { runEvents } from '@/lib/store/schema/runs';
import { openStore } from '@/lib/store/store';
import type { TestStore } from '@/lib/store/testing/create-test-store';
import { expectIndexed } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { createRig, TEST_LEASE_MS, type Rig } from '@/lib/sync/testing/rig';
import type { Scene } from '@/lib/sync/testing/scene';
import { expectSlotToCatchUp } from '@/lib/sync/testing/slot';

// Each test restores, copies or moves something, so each has an app database and a worker of its own.

const env = { INDEXLOOM_LEASE_MS: String(TEST_LEASE_MS) };
const cleanUps: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
}, 180_000);

async function ownServer() {
  const server = await throwawayPostgres();
  cleanUps.push(server.stop);
  return server;
}

async function ownRig(store?: TestStore) {
  const rig = await createRig(store);
  cleanUps.unshift(() => rig.close().catch(() => undefined));
  return rig;
}

/** A worker on a backup of the app's database, made with pg_dump as the manual says. */
async function backUp({ url, secret }: TestStore) {
  const bin = dirname(await providePostgres());
  const file = join(tmpdir(), uniqueName('backup'));
  await runProgram(join(bin, 'pg_dump'), [
    '--format=custom',
    '--schema=indexloom',
    '--schema=indexloom_queue',
    `--file=${file}`,
    url,
  ]);
  const copy = await createTestDatabase();
  await runProgram(join(bin, 'pg_restore'), ['--no-owner', `--dbname=${copy.url}`, file]).finally(() => rm(file));
  const store = openStore({ url: copy.url, secret, role: 'test' });
  return ownRig({ ...store, url: copy.url, drop: () => store.pool.end().then(copy.drop) });
}

const slotsOf = ({ query }: Pick<Scene, 'query'>) =>
  query(
    'select slot_name as name, active_pid as pid from pg_replication_slots where database = current_database() order by 1',
  );
const leftovers = async ({ store }: Rig) => (await store.pool.query('select * from indexloom.leftover_slots')).rows;
const logOf = async ({ store }: Rig) =>
  (await store.db.select().from(runEvents)).map(({ message }) => message).join('\n');

describe.concurrent('the source', () => {
  test('goes back to a disk snapshot that holds the slot, and is written past where it had been', async () => {
    const [server, rig] = await Promise.all([ownServer(), ownRig()]);
    const worker = await rig.startWorker();
    const scene = await itemsScene(rig, itemsSql(200), {}, { serverUrl: server.url });
    const run = await scene.live();
    const restore = await server.snapshot();
    await eventually(() => scene.query("update items set name = 'lost' where id <= 100")).toEqual([]);
    await expectIndexed(scene, ALL_ITEMS);
    await expectSlotToCatchUp(scene);
    await worker.stop();

    await restore();
    await eventually(() =>
      scene.query('create table noise as select generate_series(1, 50000); delete from items where id = 200'),
    ).toEqual([]);
    await rig.startWorker();
    await expectIndexed(scene, ALL_ITEMS);
    expect((await scene.log(run)).join()).toContain('gone back to an earlier state');
    await scene.following(run);
  });

  test('fails over to a standby, of which preflight has said what it lacks; no flag is needed', async () => {
    const [primary, rig] = await Promise.all([ownServer(), ownRig()]);
    await rig.startWorker();
    const scene = await itemsScene(rig, itemsSql(200), {}, { serverUrl: primary.url });
    const standby = await primary.standby();
    cleanUps.push(standby.stop);
    const url = Object.assign(new URL(standby.url), { pathname: `/${scene.database.name}` }).href;
    const checks = await checkMode({
      source: { type: 'postgres', name: 'db', url },
      pipeline: scene.definition,
      mode: 'live',
    });
    expect(checks.filter(({ status }) => status === 'failed')).toMatchObject([
      { message: 'This server is a standby.' },
      { message: expect.stringContaining('a standby cannot'), sql: expect.stringContaining('create publication') },
    ]);

    await scene.pointAt(url.replace('@', `@127.0.0.1:${primary.port},`));
    const run = await scene.live();
    await primary.stop();
    await withClient(url, (client) => client.query('select pg_promote()'));
    await withClient(url, (client) => client.query('delete from items where id > 150'));
    await eventually(() => scene.engine.count(scene.index())).toEqual(150);
    await scene.following(run);

    await stopLive(rig.store, scene.pipelineId);
    expect(await leftovers(rig)).toEqual([]);
  });

  test('is moved to another server: the old slot is released, or stands as a notice until it can be', async () => {
    const rig = await ownRig();
    await rig.startWorker();
    const scene = await itemsScene(rig, itemsSql(3));
    const run = await scene.live();
    const [second, third] = [await createTestDatabase(itemsSql(4)), await createTestDatabase(itemsSql(5))];
    const link = await startTcpProxy(second.url);
    cleanUps.push(link.stop, second.drop, third.drop);
    await scene.pointAt(link.url);
    await expectIndexed({ ...scene, query: second.query }, ALL_ITEMS);
    expect(await slotsOf(scene)).toEqual([]);
    expect(await scene.query('select from pg_publication')).toEqual([]);

    await scene.following(run);
    link.set('cut');
    await scene.pointAt(third.url);
    await expectIndexed({ ...scene, query: third.query }, ALL_ITEMS);
    const [made] = await slotsOf(third);
    await deletePipeline(commandContext(rig.store), scene.pipelineId);
    const [left] = await slotsOf(second);
    expect(await slotsOf(third)).toEqual([]);
    expect(made!.name).not.toBe(left!.name);
    expect(await leftovers(rig)).toMatchObject([{ slot: left!.name, pipeline_name: scene.name }]);

    link.set('open');
    await eventually(() => leftovers(rig)).toEqual([]);
    expect(await slotsOf(second)).toEqual([]);
  });

  test('gets a new password, and then a new address, with no new load; a read-only role gets the SQL', async () => {
    const rig = await ownRig();
    await rig.startWorker();
    const username = uniqueName('reader');
    const as = (url: string, password: string) => Object.assign(new URL(url), { username, password }).href;
    const sql = `${itemsSql(3)} create role ${username} login replication password 'old'; grant select on items to ${username};
      alter role ${username} set default_transaction_read_only = on;`;
    const scene = await itemsScene(rig, sql, {}, { source: (url) => ({ type: 'postgres', url: as(url, 'old') }) });
    const source = { type: 'postgres', name: 'db', url: as(scene.database.url, 'old') } as const;
    const failed = (await checkMode({ source, pipeline: scene.definition, mode: 'live' })).filter(
      ({ status }) => status === 'failed',
    );
    expect(failed).toMatchObject([{ name: 'Publication', message: expect.stringContaining('read-only') }]);
    await scene.query(failed[0]!.sql!);
    const run = await scene.live();

    const link = await startTcpProxy(scene.database.url);
    cleanUps.push(link.stop);
    await scene.query(`alter role ${username} password 'new'`);
    for (const [id, url] of [scene.database.url, link.url].entries()) {
      const [before] = await slotsOf(scene);
      await scene.pointAt(as(url, 'new'));
      await waitFor(async () => ![null, before!.pid].includes((await slotsOf(scene))[0]!.pid));
      await scene.query(`delete from items where id = ${id + 1}`);
      await expectIndexed(scene, ALL_ITEMS);
    }
    expect((await scene.log(run)).filter((line) => line === 'Loading.')).toHaveLength(1);
    await stopLive(rig.store, scene.pipelineId);
    expect(await slotsOf(scene)).toEqual([]);
  });

  test('has a transaction open in another database: it is named, and freshness stands still', async () => {
    const [server, rig] = await Promise.all([ownServer(), ownRig()]);
    await rig.startWorker();
    const scene = await itemsScene(rig, itemsSql(3), {}, { serverUrl: server.url });
    const run = await scene.live();
    const open = new pg.Client({ connectionString: server.url, application_name: 'nightly report' });
    await open.connect();
    try {
      await open.query('begin; create table scratch ()');
      await scene.query("truncate items; insert into items values (1, 'a rebuild does not wait for it')");
      await expectIndexed(scene, ALL_ITEMS);

      await eventually(() =>
        scene.query(
          'select pg_terminate_backend(active_pid, 5000), pg_drop_replication_slot(slot_name) from pg_replication_slots; select from items where false',
        ),
      ).toEqual([]);
      const droppedBy = Date.now();
      const { error } = await scene.until(run, (now) => now.error?.code === 'source_blocked');
      expect(error!.message).toContain(
        `session ${open.processID} (nightly report) of postgres, in the database postgres`,
      );
      expect(error!.sql).toBe(`select pg_terminate_backend(${open.processID});`);
      await waitFor(async () => (await scene.lastSample(run))!.at.getTime() > droppedBy + 4000);
      expect(Number((await scene.status()).freshAt)).toBeLessThan(droppedBy + 3000);
    } finally {
      await open.end();
    }
    await scene.following(run);
  });
});

describe.concurrent("the app's database", () => {
  test('is restored from a backup: the rows deleted since leave the index, and the old slot goes in time', async () => {
    const rig = await ownRig();
    const worker = await rig.startWorker({ env });
    const scene = await itemsScene(rig, itemsSql(200));
    const run = await scene.live();
    const restored = await backUp(rig.store);
    await pauseRun(rig.store.db, run.id);
    await scene.until(run, (now) => now.status === 'paused');
    await scene.query('delete from items where id <= 50');
    await expectSlotToCatchUp(scene);
    await worker.stop();

    await restored.startWorker({ env });
    await expectIndexed(scene, ALL_ITEMS);
    expect(await logOf(restored)).toContain('was restored or copied');
    expect(await slotsOf(scene)).toHaveLength(2);
    await eventually(async () => {
      await restored.store.pool.query(
        "update indexloom.leftover_slots set unread_since = now() - interval '1 hour', looked_at = 'epoch'",
      );
      return (await slotsOf(scene)).length;
    }).toEqual(1);
    await scene.query('delete from items where id = 51');
    await expectIndexed(scene, ALL_ITEMS);
    expect(await scene.query('select from pg_publication')).toHaveLength(1);
  });

  test("is copied and given a worker, which leaves the original's slot alone and ends its own run", async () => {
    const rig = await ownRig();
    await rig.startWorker();
    const scene = await itemsScene(rig, itemsSql(200));
    const run = await scene.live();
    const slots = await slotsOf(scene);
    const copy = await backUp(rig.store);
    await copy.startWorker({ env });
    await eventually(() => getRun(copy.store.db, run.id)).toMatchObject({
      status: 'failed',
      error: { code: 'copied_install' },
    });
    await deletePipeline(commandContext(copy.store), scene.pipelineId);

    await scene.query('delete from items where id <= 60');
    await expectIndexed(scene, ALL_ITEMS);
    expect(await slotsOf(scene)).toEqual(slots);
    expect((await scene.log(run)).join()).not.toContain('rebuilt');
  });

  test('finds that someone has read its slot further than it knows, and reads the index back', async () => {
    const rig = await ownRig();
    const worker = await rig.startWorker();
    const scene = await itemsScene(rig, itemsSql(200));
    const run = await scene.live();
    await worker.stop();
    await scene.query('delete from items where id <= 60');
    const advance =
      'select from pg_replication_slots, pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) where database = current_database()';
    await eventually(() => scene.query(advance)).toEqual([{}]);
    await rig.startWorker();
    await expectIndexed(scene, ALL_ITEMS);
    expect((await scene.log(run)).join()).toContain('another install has read the replication slot');
  });
});
