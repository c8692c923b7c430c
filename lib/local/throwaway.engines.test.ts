import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase, startPgBouncer, throwawayPostgres } from './testing';
import { withClient } from './with-client';

test('Postgres keeps its data and its address across a restart, and takes new settings', async () => {
  const server = await throwawayPostgres({ work_mem: '5MB' });
  onTestFinished(() => server.stop());
  const database = await createTestDatabase('CREATE TABLE kept AS SELECT 7 AS n', server.url);

  await server.restart({ timezone: 'Asia/Kolkata' });

  const { rows } = await withClient(database.url, (client) =>
    client.query(`SELECT n, current_setting('work_mem') AS memory, current_setting('timezone') AS zone FROM kept`),
  );
  expect(rows).toEqual([{ n: 7, memory: '5MB', zone: 'Asia/Kolkata' }]);
});

test('a server that cannot start is reported with the end of its log', async () => {
  await expect(throwawayPostgres({ work_mem: 'plenty' })).rejects.toThrow(/did not start:.*work_mem/s);
});

test('the pooler lends one server connection to two clients', async () => {
  const database = await createTestDatabase();
  const pooler = await startPgBouncer(database.url);
  onTestFinished(() => pooler.stop().then(database.drop));
  const sql = 'SELECT pg_backend_pid()';

  await withClient(pooler.url, (first) =>
    withClient(pooler.url, async (second) => {
      expect((await first.query(sql)).rows).toEqual((await second.query(sql)).rows);
    }),
  );
});
