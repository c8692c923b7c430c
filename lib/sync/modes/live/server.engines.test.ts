import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { privateAuthority } from '@/lib/destinations/testing/private-authority';
import { giveToServerUser } from '@/lib/local/server-user';
import { throwawayPostgres, type ThrowawayPostgres } from '@/lib/local/testing';
import { stopLive } from '@/lib/services/live/stop-live';
import { openDatabase } from '@/lib/sources/postgres/connection/database';
import { serverChecks } from '@/lib/sources/postgres/preflight/server-checks';
import { pauseRun } from '@/lib/store/runs/control';
import { createTestStore } from '@/lib/store/testing';
import { expectIndexed } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { createRig, type Rig } from '@/lib/sync/testing/rig';
import type { Scene, SceneOptions } from '@/lib/sync/testing/scene';

// These tests restart and reconfigure a server of their own, which holds the source and the app's database alike.

let server: ThrowawayPostgres;
let rig: Rig;
let authority: Awaited<ReturnType<typeof privateAuthority>>;

beforeAll(async () => {
  authority = await privateAuthority();
  server = await throwawayPostgres(async (folder) => {
    const files = { ssl_cert_file: join(folder, 'server.crt'), ssl_key_file: join(folder, 'server.key') };
    await writeFile(files.ssl_cert_file, authority.cert);
    await writeFile(files.ssl_key_file, authority.key, { mode: 0o600 });
    for (const path of Object.values(files)) await giveToServerUser(path);
    return { ssl: 'on', ...files };
  });
  rig = await createRig(await createTestStore(server.url));
  await rig.startWorker();
});
afterAll(async () => {
  await rig.close();
  await server.stop();
});

const items = (options?: Partial<SceneOptions>) =>
  itemsScene(rig, itemsSql(3), {}, { serverUrl: server.url, ...options });

async function configure(scene: Scene, setting: string) {
  await scene.query(`alter system ${setting}`);
  await scene.query('select pg_reload_conf()');
}

test('verify-full with a private authority covers every connection, and another authority is refused', async () => {
  const scene = await items({ source: (url) => ({ type: 'postgres', url, sslMode: 'verify-full', ca: authority.ca }) });
  await scene.live();
  const connections = await scene.query(`
    select backend_type, bool_and(ssl) as ssl from pg_stat_activity join pg_stat_ssl using (pid)
    where datname = current_database() and application_name like 'indexloom %' and pid <> pg_backend_pid() group by 1 order by 1`);
  expect(connections).toEqual([
    { backend_type: 'client backend', ssl: true },
    { backend_type: 'walsender', ssl: true },
  ]);
  await stopLive(rig.store, scene.pipelineId);

  const { ca } = await privateAuthority();
  const wrong = await items({ source: (url) => ({ type: 'postgres', url, sslMode: 'verify-full', ca }) });
  expect(await wrong.run('live')).toMatchObject({ status: 'failed', error: { code: 'source_tls' } });
});

test('a restart and a crash of the source and the app database are survived unaided, with no new load', async () => {
  const scene = await items();
  const run = await scene.live();
  for (const [id, interrupt] of [() => server.restart(), () => server.crash()].entries()) {
    await interrupt();
    await eventually(() => scene.query(`delete from items where id = ${id + 1}`)).toEqual([]);
    await expectIndexed(scene, ALL_ITEMS);
    await scene.following(run);
  }
  expect((await scene.log(run)).filter((line) => line === 'Loading.')).toHaveLength(1);
  await stopLive(rig.store, scene.pipelineId);
});

test('a commit that waits for a synchronous standby ends up in the index', async () => {
  const scene = await items();
  await scene.live();
  // Only the one session waits: all others commit locally.
  await configure(scene, "set synchronous_commit = 'local'");
  await configure(scene, "set synchronous_standby_names = 'absent'");
  await eventually(() => scene.query('show synchronous_standby_names')).toEqual([
    { synchronous_standby_names: 'absent' },
  ]);
  const waiting = new pg.Client(scene.database.url);
  await waiting.connect();
  const commit = waiting.query("set synchronous_commit = on; update items set name = 'new' where id = 1");

  // 1. The commit is in the log, and has been sent. 2. It is still invisible, so the slot must not move past it.
  await eventually(() =>
    scene.query("select count(*)::int from pg_stat_activity where wait_event = 'SyncRep'"),
  ).toEqual([{ count: 1 }]);
  const [{ position }] = (await scene.query('select pg_current_wal_flush_lsn() as position')) as [{ position: string }];
  const progress =
    'select sent_lsn >= $1 as sent, flush_lsn >= $1 as acknowledged, reply_time > $2 as replied from pg_stat_replication';
  await eventually(() => scene.query(progress, [position, new Date()])).toMatchObject([{ sent: true }]);
  const afterTwoReplies = new Date(Date.now() + 1500);
  await eventually(() => scene.query(progress, [position, afterTwoReplies])).toEqual([
    { sent: true, acknowledged: false, replied: true },
  ]);

  await configure(scene, 'reset synchronous_standby_names');
  await commit.finally(() => waiting.end());
  await eventually(() => scene.documents()).toMatchObject([{ name: 'new' }, {}, {}]);
  await stopLive(rig.store, scene.pipelineId);
});

test('a slot that is invalidated while no worker runs is announced, and the index is mended', async () => {
  const idle = await createRig(await createTestStore(server.url));
  const worker = await idle.startWorker();
  const scene = await itemsScene(idle, itemsSql(3), {}, { serverUrl: server.url });
  const run = await scene.live();
  await worker.stop();
  await scene.query('delete from items where id = 1');
  await configure(scene, "set max_slot_wal_keep_size = '1MB'");
  await eventually(async () => {
    await scene.query("update items set name = name || '.'; select pg_switch_wal()");
    await scene.query('checkpoint');
    return scene.query('select wal_status from pg_replication_slots where database = current_database()');
  }).toEqual([{ wal_status: 'lost' }]);
  await configure(scene, 'reset max_slot_wal_keep_size');

  const next = await idle.startWorker();
  await expectIndexed(scene, ALL_ITEMS);
  expect((await scene.log(run)).join()).toContain('slot was invalidated');

  // With no worker at all, stopping still releases the slot.
  await pauseRun(idle.store.db, run.id);
  await next.stop();
  await stopLive(idle.store, scene.pipelineId);
  expect(await scene.query('select from pg_replication_slots where database = current_database()')).toEqual([]);
  await idle.close();
});

test('without wal_level = logical, live sync refuses to start and gives the SQL', async () => {
  await server.restart({ wal_level: 'replica' });
  const scene = await items();
  expect(await scene.run('live')).toMatchObject({
    status: 'failed',
    error: { code: 'preflight', sql: 'alter system set wal_level = logical;' },
  });
  expect(await scene.query('select from pg_publication')).toEqual([]);

  // A managed service shows itself by a role, and gets its own steps in place of the SQL.
  const source = openDatabase({ name: 'source', type: 'postgres', url: scene.database.url }, { purpose: 'test' });
  for (const [role, words] of [
    ['rds_replication', 'rds.logical_replication'],
    ['cloudsqlsuperuser', 'cloudsql.logical_decoding'],
    ['azure_pg_admin', 'server parameter wal_level'],
  ]) {
    await scene.query(`create role ${role}`);
    const checks = await serverChecks(source, undefined).finally(() => scene.query(`drop role ${role}`));
    expect(checks[0]?.remedy).toContain(words);
    expect(JSON.stringify(checks)).not.toContain('alter system');
  }
  await source.close();
});
