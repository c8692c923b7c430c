import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '@/lib/local/testing';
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
