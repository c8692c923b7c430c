import { describe, expect, test } from 'vitest';
import { createTestDatabase, dropDatabase, uniqueName } from '@/lib/local/testing/test-database';
import { testServers } from '@/lib/local/testing/test-servers';
import { waitFor } from '@/lib/local/wait-for';
import { withClient } from '@/lib/local/with-client';
import type { Field } from '@/lib/model/definition/field';
import { generationsOfRun, isGeneration } from '@/lib/store/generations/generations';
import { pauseRun, requestRebuild, unpauseRun } from '@/lib/store/runs/control';
import { generations } from '@/lib/store/schema/generations';
import { expectIndexed } from './testing/books';
import { eventually } from './testing/eventually';
import { ALL_ITEMS, ID, itemsScene, itemsSql, NAME } from './testing/items';
import { useRig } from './testing/rig';

const rig = useRig();

describe.concurrent('allColumns', () => {
  const sql =
    "create table items (id int primary key, name text, notes text, token_count int); insert into items values (1, 'a', 'private', 7);";
  const mirror = { fields: undefined, allColumns: true, exclude: ['notes'] };
  const document = { id: 1, name: 'a', token_count: 7 };

  test('with a misspelt exclude fails before any write', async () => {
    const scene = await itemsScene(rig, sql, { ...mirror, exclude: ['ntoes'] });
    expect(await scene.run()).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('ntoes') } });
    expect(await scene.engine.indexes(scene.name)).toEqual([]);
  });

  test('keeps its columns in a pass and in an automatic rebuild; one that is asked for takes new ones, but no secret', async () => {
    const scene = await itemsScene(rig, sql, mirror);
    const run = await scene.live();
    await scene.query(
      "alter table items rename notes to remarks; alter table items add reset_token text default 'x', add colour text default 'red'",
    );
    await scene.query('vacuum full items');
    await eventually(scene.generations).toMatchObject([{ passedAt: expect.any(Date), passReason: null }]);
    await scene.engine.dropAll(scene.name);
    await eventually(async () => (await scene.log(run)).filter((line) => line.includes('now serves')).length).toEqual(
      2,
    );
    expect(await scene.documents()).toEqual([document]);

    await scene.following(run);
    await requestRebuild(rig.store.db, run.id);
    await eventually(() => scene.documents()).toEqual([{ ...document, colour: 'red' }]);
    expect((await scene.log(run)).join()).toContain('reset_token');
  });

  test('follows a mirrored column to its new name, and lets a dropped one go', async () => {
    const scene = await itemsScene(rig, sql, mirror);
    await scene.live();
    await scene.query('alter table items rename name to title; alter table items drop token_count');
    await eventually(() => scene.documents()).toEqual([{ id: 1, title: 'a' }]);
  });

  test('rebuilds a live index into which an earlier release mirrored a secret', async () => {
    const scene = await itemsScene(rig, `${sql} alter table items add password_hash text default 'x';`, mirror);
    const run = await scene.live();
    await pauseRun(rig.store.db, run.id);
    await scene.until(run, (now) => now.status === 'paused');
    const { id, plan } = (await generationsOfRun(rig.store.db, run.id))[0]!;
    plan.entries[0]!.fields!.push({ name: 'password_hash', type: 'text' });
    await rig.store.db.update(generations).set({ plan }).where(isGeneration(id));
    await unpauseRun(rig.store.db, run.id);
    await eventually(async () => (await scene.log(run)).filter((line) => line.includes('now serves')).length).toEqual(
      2,
    );
    expect((await scene.log(run)).join()).toContain('It holds "password_hash", which looks secret');
    expect(await scene.documents()).toEqual([document]);
  });

  test('keeps an excluded column out when another takes its name', async () => {
    const scene = await itemsScene(rig, sql, mirror);
    await scene.run();
    for (const name of ['old_notes', 'older_notes']) {
      await scene.query(`alter table items rename notes to ${name}; alter table items add notes text`);
      expect(await scene.run()).toMatchObject({ status: 'succeeded' });
      expect(await scene.documents()).toEqual([document]);
    }
  });
});

test.concurrent("a check's warnings are logged by runs, and health shows them while they stand", async () => {
  const part = {
    name: 'part',
    kind: 'belongs_to',
    table: 'parts',
    match: { id: 'item_id' },
    fields: [ID],
  } satisfies Field;
  const scene = await itemsScene(rig, `${itemsSql(2)} create table parts (id int primary key, item_id int);`, {
    fields: [ID, part],
  });
  const advice = async () => (await scene.status()).checks.filter(({ name }) => name === 'source');
  expect((await scene.log(await scene.run())).join()).toMatch(/reads all of parts.*takes the first/);
  expect(await advice()).toMatchObject([
    { status: 'warning' },
    { status: 'unknown', sql: expect.stringMatching(/create index/i) },
  ]);
  expect(await scene.status()).toMatchObject({ health: 'attention' });

  await scene.query('create unique index on parts (item_id)');
  await scene.run('verify');
  expect(await advice()).toEqual([]);
});

describe.concurrent('an incremental run', () => {
  test('loads in full from a new source', async () => {
    const timed = (name: string) =>
      `create table items (id int primary key, name text, at timestamptz);
       insert into items select i, '${name}', timestamptz '2020-01-01' + i * interval '1 hour' from generate_series(1, 300) i;`;
    const scene = await itemsScene(rig, timed('old'), { cursor: 'at' });
    await scene.run('incremental');
    const other = await createTestDatabase(timed('new'));
    rig.later(other.drop);
    await scene.pointAt(other.url);
    await scene.run('incremental');
    await expectIndexed({ ...scene, query: other.query }, ALL_ITEMS);
  });

  test.each([
    [
      'west of UTC, beside a row dated tomorrow',
      'timestamp',
      "now() + interval '1 day'",
      "now() at time zone 'America/New_York'",
    ],
    ['after the clocks have gone back', 'timestamp', "'2020-10-25 02:59'", "'2020-10-25 02:05'"],
    ['from a writer whose clock is behind', 'timestamptz', 'now()', "now() - interval '3 hours'"],
    ['on a date that is still yesterday', 'date', 'current_date', 'current_date - 1'],
  ])('misses no change %s', async (_, type, highest, written) => {
    const sql = `${itemsSql(3)} alter table items add at ${type} default '2000-01-01'; update items set at = ${highest} where id = 1;`;
    const scene = await itemsScene(rig, sql, { cursor: 'at' });
    await scene.run('incremental');
    await scene.query(`update items set name = 'changed', at = ${written} where id = 2`);
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ read: 2, written: 1 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });
});

test.concurrent('no byte of a WIN1252 database stops the stream, and at worst its own row is rejected', async () => {
  const { url } = testServers().postgres;
  const name = uniqueName();
  await withClient(url, (client) =>
    client.query(`create database ${name} encoding 'WIN1252' locale 'C' template template0`),
  );
  rig.later(() => withClient(url, (client) => waitFor(() => dropDatabase(client, name))));
  const address = Object.assign(new URL(url), { pathname: `/${name}` }).href;
  const query = (sql: string) => withClient(address, (client) => client.query(`set client_encoding = utf8; ${sql}`));
  await query(`create table makers ("clé" text primary key, label text);
    create table items (id text primary key, name text, other text, maker text);
    insert into makers values ('€', 'first'), (E'\\x8d', 'odd');
    insert into items values ('a', 'a', null, '€'), ('b', 'b', null, E'\\x8d'), ('é€', 'c', null, null);`);
  const maker = {
    name: 'maker',
    kind: 'value',
    table: 'makers',
    match: { maker: 'clé' },
    column: 'label',
    type: 'keyword',
  } as const;
  const fields = [{ name: 'id', type: 'keyword' } as const, NAME, maker];
  const scene = await itemsScene(
    rig,
    'select',
    { fields },
    { onError: 'skip', source: () => ({ type: 'postgres', url: address }) },
  );
  const run = await scene.live();

  await query(`update items set other = E'\\x81'; update items set name = 'ü' where id = 'é€'; update makers set label = label || '!';
    insert into items values ('bad', E'\\x81'), (E'k\\x81', 'unreadable key')`);
  await eventually(() => scene.documents()).toEqual([
    { id: 'a', name: 'a', maker: 'first!' },
    { id: 'b', name: 'b', maker: 'odd!' },
    { id: 'é€', name: 'ü', maker: null },
  ]);
  await eventually(async () => (await scene.rejections()).map(({ key }) => JSON.parse(key)[0])).toEqual([
    'bad',
    'k\\x81',
  ]);
  await query("delete from items where id = 'é€'");
  await eventually(() => scene.documents()).toMatchObject([{ id: 'a' }, { id: 'b' }]);
  // Making the slot may have waited for another test's transaction.
  expect((await scene.log(run)).join().replace(/^.*?Following changes/, '')).not.toMatch(/recovered|rebuilt/);
});
