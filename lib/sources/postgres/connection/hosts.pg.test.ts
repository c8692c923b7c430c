import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort, throwawayPostgres, type ThrowawayPostgres } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import { PassingError, toReport } from '@/lib/model/errors';
import { openDatabase, type Database } from './database';

let primary: ThrowawayPostgres;
let standby: Awaited<ReturnType<ThrowawayPostgres['standby']>>;
const ports: Record<string, number> = {};

beforeAll(async () => {
  primary = await throwawayPostgres();
  standby = await primary.standby();
  Object.assign(ports, { first: primary.port, second: Number(new URL(standby.url).port), closed: await freePort() });
});
afterAll(() => Promise.all([primary.stop(), standby.stop()]));

function sourceAt(hosts: string, kind: string, password = new URL(primary.url).password): Database {
  const list = hosts.replace(/\w+/g, (name) => `127.0.0.1:${ports[name]}`);
  const url = `postgres://postgres:${password}@${list}/postgres?target_session_attrs=${kind}`;
  return openDatabase({ type: 'postgres', name: 'shop', url }, { purpose: 'test' });
}

async function reachedBy(source: Database): Promise<string | undefined> {
  const { rows } = await source.read((client) => client.query('select inet_server_port() as port'));
  return Object.keys(ports).find((name) => ports[name] === rows[0].port);
}

test.each([
  ['closed,second,first', 'any', 'second'],
  ['closed,second,first', 'primary', 'first'],
  ['second,first', 'read-write', 'first'],
  ['first,second', 'standby', 'second'],
  ['first,second', 'read-only', 'second'],
  ['first,second', 'prefer-standby', 'second'],
  ['closed,first', 'prefer-standby', 'first'],
])('of the hosts %s, target_session_attrs=%s reaches the %s', async (hosts, kind, expected) => {
  const source = sourceAt(hosts, kind);
  expect(await reachedBy(source).finally(source.close)).toBe(expected);
});

test('when no host will do, the failure is a passing one and gives the reason of each', async () => {
  const source = sourceAt('closed,second', 'primary');
  const error: unknown = await reachedBy(source)
    .catch((error: unknown) => error)
    .finally(source.close);
  expect(error).toBeInstanceOf(PassingError);
  expect(toReport(error).message).toMatch(
    new RegExp(`${ports.closed}: .*refused.*${ports.second}: .*read-only standby`),
  );
});

test('a wrong password ends the search', async () => {
  const source = sourceAt('first,closed', 'any', 'wrong');
  await expect(reachedBy(source).finally(source.close)).rejects.toMatchObject({ code: 'source_authentication' });
});

test('after a failover, reads and replication go to the new primary', async () => {
  const source = sourceAt('first,second', 'primary');
  try {
    expect(await reachedBy(source)).toBe('first');
    await primary.stop();
    await withClient(standby.url, (client) => client.query('select pg_promote()'));
    expect(await reachedBy(source)).toBe('second');
    const replication = await source.replicate();
    await replication.end();
    expect(replication.port).toBe(ports.second);
  } finally {
    await source.close();
  }
});
