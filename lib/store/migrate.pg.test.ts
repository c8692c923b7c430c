import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '@/lib/local/testing';
import { startTcpProxy } from '@/lib/local/testing/tcp-proxy';
import { migrate } from './migrate';
import { openStore } from './store';

async function processesOn(sql: string, count: number) {
  const database = await createTestDatabase(sql);
  const stores = Array.from({ length: count }, () => openStore({ url: database.url, secret: '', role: 'test' }));
  onTestFinished(async () => {
    await Promise.all(stores.map((store) => store.pool.end()));
    await database.drop();
  });
  return { database, stores };
}

test('several processes migrate a shared database at once, inside two schemas of their own', async () => {
  const { database, stores } = await processesOn('create table users (id int); insert into users values (7)', 4);
  await Promise.all(stores.map(migrate));

  const schemas = await database.query(
    `select nspname from pg_namespace where nspname !~ '^(pg_|information_)' order by 1`,
  );
  expect(schemas.map((row) => row.nspname)).toEqual(['indexloom', 'indexloom_queue', 'public']);
  expect(await database.query(`select tablename from pg_tables where schemaname = 'public'`)).toEqual([
    { tablename: 'users' },
  ]);
  expect(await database.query('select id from users')).toEqual([{ id: 7 }]);
  expect(await database.query('select hash from indexloom.migrations group by 1 having count(*) > 1')).toEqual([]);
});

test('a database that a newer version has migrated is refused', async () => {
  const { database, stores } = await processesOn('', 1);
  await migrate(stores[0]!);
  await database.query(
    `insert into indexloom.migrations (hash, created_at) select 'next', max(created_at) + 1 from indexloom.migrations`,
  );
  await expect(migrate(stores[0]!)).rejects.toMatchObject({ code: 'database_too_new' });
});

test.each([
  ['is slow keeps its turn', false],
  ['freezes does not keep the next from starting', true],
])(
  'a migration that %s',
  async (_, freezes) => {
    const { database, stores } = await processesOn('', 1);
    await migrate(stores[0]!);
    const link = await startTcpProxy(database.url);
    const first = openStore({ url: link.url, secret: '', role: 'first', silenceMs: 3000 });
    const obstacle = await stores[0]!.pool.connect();
    await obstacle.query('begin; lock indexloom.migrations');
    const outcome = migrate(first).then(
      () => 'migrated',
      () => 'failed',
    );
    const waitingFor = (interval) =>
      database.query(`select application_name as name from pg_stat_activity
      where datname = current_database() and wait_event = 'relation' and query_start < now() - interval '${interval}'`);
    await expect.poll(() => waitingFor(freezes ? '0' : '4 s')).toEqual([{ name: 'indexloom first' }]);
    if (freezes) link.set('stalled');
    await obstacle.query('commit').finally(() => obstacle.release());

    await migrate(stores[0]!);
    link.set('open');
    expect(await outcome).toBe(freezes ? 'failed' : 'migrated');
    await first.pool.end();
    await link.stop();
  },
  60_000,
);
