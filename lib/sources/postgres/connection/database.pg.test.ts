import { range } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { startPgBouncer, startTcpProxy, uniqueName } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { PassingError } from '@/lib/model/errors';
import { bindEntry } from '../bind/bind-entry';
import { collect, sourceAt, useDatabase } from '../testing/use-database';
import type { Database } from './database';
import { testSource } from './test-source';

const db = useDatabase(
  "create table books (id int primary key, at timestamptz); insert into books values (1, '2024-01-01Z')",
);

const urlWith = (parts: Partial<URL>) => Object.assign(new URL(db.database.url), parts).href;
const pidOf = async (source: Database) =>
  (await source.read((client) => client.query('select pg_backend_pid() as pid'))).rows[0].pid as number;

function open(url: string, maxConnections?: number): Database {
  const source = sourceAt(url, maxConnections);
  onTestFinished(source.close);
  return source;
}

async function stepsOf(url: string) {
  const { steps } = await testSource({ type: 'postgres', name: 'shop', url });
  return steps.map(({ status, message }) => (status === 'failed' ? message : status));
}

test('a connection test says which step failed, and why', async () => {
  const words = (text: string) => expect.stringContaining(text);
  expect(await stepsOf(db.database.url)).toEqual(['ok', 'ok', 'ok']);
  expect(await stepsOf(urlWith({ password: 'wrong' }))).toEqual(['ok', words('user name or password'), 'skipped']);
  expect(await stepsOf(urlWith({ password: '' }))).toEqual(['ok', words('asks for a password'), 'skipped']);
  expect(await stepsOf(urlWith({ pathname: '/absent' }))).toEqual(['ok', words('no such database'), 'skipped']);

  const stopped = await startTcpProxy(db.database.url);
  await stopped.stop();
  expect(await stepsOf(stopped.url)).toEqual([words('refused the connection'), 'skipped', 'skipped']);

  const username = uniqueName('stranger');
  await db.query(`create role ${username} login password 'secret'`);
  onTestFinished(async () => void (await db.query(`drop role ${username}`)));
  expect(await stepsOf(urlWith({ username, password: 'secret' }))).toEqual([
    'ok',
    'ok',
    words('may read none of the 1'),
  ]);
});

test('readers beyond the limit on connections wait their turn', async () => {
  const source = open(db.database.url, 2);
  expect(new Set(await Promise.all(range(10).map(() => pidOf(source)))).size).toBe(2);
});

test('a connection that died while idle is replaced unnoticed', async () => {
  const source = open(db.database.url);
  const first = await pidOf(source);
  await db.query(`select pg_terminate_backend(${first}, 30000)`);
  expect(await pidOf(source)).not.toBe(first);
});

test('a connection that is cut in a query is a passing failure, and the next read works', async () => {
  const proxy = await startTcpProxy(db.database.url);
  onTestFinished(proxy.stop);
  const source = open(proxy.url, 1);
  const failure = await source
    .read((client) => {
      proxy.set('cut');
      return client.query('select');
    })
    .catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(PassingError);
  expect(failure).toMatchObject({ code: 'source_unavailable' });
  proxy.set('open');
  expect(await pidOf(source)).toBeGreaterThan(0);
});

test('a locked table is waited for only so long, as a passing failure', async () => {
  await withClient(db.database.url, async (holder) => {
    await holder.query('begin; lock books');
    const read = db.source.read((client) => client.query('select from books'), { timeoutMs: 1000 });
    await expect(read).rejects.toMatchObject({ code: 'source_busy' });
  });
});

test('documents are built through a pooler in transaction mode, and no setting stays behind', async () => {
  await db.query(`alter database ${db.database.name} set timezone = 'Asia/Kolkata'`);
  const pooler = await startPgBouncer(db.database.url);
  onTestFinished(pooler.stop);
  const source = open(pooler.url);
  const bound = await bindEntry(source, { table: 'books', allColumns: true });
  expect(await collect(source, bound, PLAIN_ENCODING, {})).toMatchObject([
    { json: '{"id":1,"at":"2024-01-01T00:00:00+00:00"}' },
  ]);
  const { rows } = await withClient(pooler.url, (client) =>
    client.query("select current_setting('timezone') as zone, current_setting('statement_timeout') as timeout"),
  );
  expect(rows).toEqual([{ zone: 'Asia/Kolkata', timeout: '0' }]);
});

test("an extension's schema joins the search path, unless anyone may create functions in it", async () => {
  await db.query(`create schema "Kept"; create extension citext schema "Kept";
    create schema open; grant create on schema open to public; create extension ltree schema open`);
  const { rows } = await db.source.read((client) => client.query('show search_path'));
  expect(rows).toEqual([{ search_path: '"$user", public, "Kept"' }]);
});
