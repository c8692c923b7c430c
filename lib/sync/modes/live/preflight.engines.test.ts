import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { startPgBouncer, testServers, uniqueName } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import { checkMode } from '@/lib/services/live/check-mode';
import { stopLive } from '@/lib/services/live/stop-live';
import { BOOKS_SQL, booksScene, expectIndexed } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, ID, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { useRig } from '@/lib/sync/testing/rig';
import type { Scene } from '@/lib/sync/testing/scene';

const rig = useRig();

function check(scene: Scene, { fix = false, url = scene.database.url } = {}) {
  return checkMode({
    source: { type: 'postgres', name: 'source', url },
    pipeline: scene.definition,
    mode: 'live',
    fix,
  });
}
const failures = async (...args: Parameters<typeof check>) =>
  (await check(...args)).filter(({ status }) => status === 'failed');

const warnings = async (...args: Parameters<typeof check>) =>
  (await check(...args)).filter(({ status, name }) => status === 'warning' && /^(Table|Replica identity) /.test(name));

describe.concurrent('preflight', () => {
  test('advises the replica identities, and changes them only when asked', async () => {
    const scene = await booksScene(rig, { sql: BOOKS_SQL });
    expect((await warnings(scene)).map(({ sql }) => sql)).toEqual([
      'alter table only "public"."chapters" replica identity full;',
      'alter table only "public"."notes" replica identity full;',
    ]);
    await scene.live();
    expect(await scene.query("select relname from pg_class where relreplident = 'f'")).toEqual([]);
    await eventually(scene.generations).toMatchObject([{ unfollowed: { length: 2 } }]);

    expect(await warnings(scene, { fix: true })).toEqual([]);
    await eventually(scene.generations).toMatchObject([{ unfollowed: [], passReason: null }]);
    await scene.query('delete from notes');
    await expectIndexed(scene);
  });

  test.each([
    ['a view', 'create view items as select 1 as id, 2 as name', 'is a view'],
    ['an unlogged table', 'create unlogged table items (id int primary key, name text)', 'is unlogged'],
    ['a deferrable key', 'create table items (id int primary key deferrable, name text)', "application's own updates"],
    [
      'an inheritance child with no key',
      `${itemsSql(1)} create table child () inherits (items)`,
      'child has no replica identity',
    ],
    [
      'a generated key',
      'create table items (n int, name text, id int generated always as (n + 1) stored primary key)',
      'generated column',
    ],
    [
      'a partition when only its root is full',
      `create table items (id int, name text) partition by list (id); create table leaf partition of items default;
       alter table items replica identity full`,
      'leaf has no replica identity',
    ],
  ])('names %s', async (_, sql, message) => {
    expect(await warnings(await itemsScene(rig, sql, { key: ['id'] }))).toMatchObject([
      { message: expect.stringContaining(message) },
    ]);
  });

  test('says that a table with no key cannot be followed, and that SQL which reads the clock is not', async () => {
    expect(await failures(await itemsScene(rig, itemsSql(1), { key: [] }))).toMatchObject([
      { remedy: expect.stringContaining('full runs') },
    ]);
    const scene = await itemsScene(rig, itemsSql(1), {
      fields: [ID, { name: 'at', kind: 'sql', sql: 'now()', type: 'timestamp' }],
    });
    expect(await check(scene)).toContainEqual(
      expect.objectContaining({ status: 'warning', message: expect.stringContaining('clock') }),
    );
  });

  test('refuses a publication that leaves changes out, and mends it when asked', async () => {
    const scene = await itemsScene(rig, itemsSql(1));
    await scene.query(`create publication indexloom_${scene.name} for table items with (publish = 'insert')`);
    expect(await failures(scene)).toMatchObject([
      { name: 'Publication', message: expect.stringContaining('leaves out') },
    ]);
    expect(await failures(scene, { fix: true })).toEqual([]);
  });

  test('a role with only SELECT and REPLICATION works, with a publication that the owner makes', async () => {
    const role = uniqueName('reader');
    rig.later(() => withClient(testServers().postgres.url, (client) => client.query(`drop role if exists ${role}`)));
    const asRole = (url: string) => Object.assign(new URL(url), { username: role, password: 'secret' }).href;
    const scene = await itemsScene(
      rig,
      `${itemsSql(2)} create role ${role} login password 'secret'; grant select on items to ${role};`,
      {},
      { source: (url) => ({ type: 'postgres', url: asRole(url) }) },
    );
    const missing = await failures(scene, { url: asRole(scene.database.url) });
    expect(missing.map(({ sql }) => sql)).toEqual([
      `alter role "${role}" replication;`,
      expect.stringContaining(`create publication "indexloom_${scene.name}" for table only "public"."items"`),
    ]);

    await scene.query(missing.map(({ sql }) => sql).join(''));
    const run = await scene.live();
    await scene.query('delete from items where id = 1');
    await expectIndexed(scene, ALL_ITEMS);
    await stopLive(rig.store, scene.pipelineId);
    expect((await scene.log(run)).at(-1)).toContain('Only its owner may drop the publication');
  });

  test('through a pooler in transaction mode loads work, and live sync asks for a direct connection', async () => {
    async function source(url: string) {
      const pooler = await startPgBouncer(url);
      rig.later(pooler.stop);
      return { type: 'postgres' as const, url: pooler.url };
    }
    const scene = await itemsScene(rig, itemsSql(2), {}, { source });
    expect(await scene.run('full')).toMatchObject({ status: 'succeeded' });
    await expectIndexed(scene, ALL_ITEMS);
    expect(await scene.run('live')).toMatchObject({
      status: 'failed',
      error: { remedy: expect.stringContaining('direct connection') },
    });
  });

  test('a fix that needs a lock on a busy table gives up, and leaves the table free', async () => {
    const scene = await booksScene(rig, { sql: BOOKS_SQL });
    const busy = new pg.Client(scene.database.url);
    await busy.connect();
    await busy.query('begin; select from chapters');
    await expect(check(scene, { fix: true })).rejects.toMatchObject({ code: 'source_busy' });
    expect(await scene.query('select count(*)::int from chapters')).toEqual([{ count: 3 }]);
    await busy.end();
  });
});
