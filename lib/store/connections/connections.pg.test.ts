import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createTestDatabase, type TestDatabase } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import type { Connection } from '@/lib/model/connections/connection';
import { listConnections as listShown } from '@/lib/services/connections/manage-connections';
import { commandContext } from '@/lib/services/context';
import { encrypt } from '../encryption';
import { migrate } from '../migrate';
import { openStore, type Store } from '../store';
import { DUMPS, type DumpSecrets } from '../testing/dumps';
import { readTables } from '../testing/read-tables';
import { listConnections, unsealConnection } from './connections';

const { secret, planted }: DumpSecrets = JSON.parse(readFileSync(join(DUMPS, '0000_start.json'), 'utf8'));

/** As version 0.1.0 stored them. */
const EXPOSED: Record<string, { settings: Connection; secrets?: Partial<Connection> }> = {
  query: { settings: { type: 'postgres', url: 'postgres://u:2024?Go=Far!@host/db' } },
  keywords: { settings: { type: 'postgres', url: 'Host=h;Password=Hush1', sslMode: 'require' } },
  half: {
    settings: { type: 'postgres', url: 'postgres://u@9Zt?x=Lm4!q@host/db' },
    secrets: { url: 'postgres://u:k@9Zt?x=Lm4!q@host/db', password: 'apart' },
  },
  host: { settings: { type: 'postgres', host: 'postgres://u:Hush2@host/db' } },
  engine: { settings: { type: 'typesense', hosts: ['a:8108', 'https://u:443?x=Hush3@b'] }, secrets: { apiKey: 'key' } },
};

const leaksIn = (value: unknown) =>
  ['Go=Far', 'Hush', '9Zt?', 'Lm4!q', ...Object.values(planted)].filter((part) => JSON.stringify(value).includes(part));

let database: TestDatabase;
let store: Store;

beforeAll(async () => {
  database = await createTestDatabase();
  await withClient(database.url, (client) => client.query(readFileSync(join(DUMPS, '0000_start.sql'), 'utf8')));
  store = openStore({ url: database.url, secret, role: 'test' });
  for (const [name, { settings, secrets }] of Object.entries(EXPOSED)) {
    await store.pool.query(
      'insert into indexloom.connections (name, settings, secret_keys, sealed_secrets) values ($1, $2, $3, $4)',
      [name, settings, JSON.stringify(Object.keys(secrets ?? {})), secrets && encrypt(secret, JSON.stringify(secrets))],
    );
  }
});
afterAll(() => store.pool.end().then(database.drop));

const opened = async () => (await listConnections(store.db)).map((row) => unsealConnection(store, row));

test('a process with the wrong key seals nothing, and still shows no password', async () => {
  const before = await listConnections(store.db);
  await migrate({ ...store, secret: 'another key' });
  expect(await listConnections(store.db)).toEqual(before);
  expect(leaksIn(await listShown(commandContext(store)))).toEqual([]);
});

test('migrating leaves no password in clear in any table, loses nothing, and is done once', async () => {
  const before = await opened();
  await migrate(store);
  expect(leaksIn([...(await readTables(store.pool))])).toEqual([]);
  expect(await opened()).toEqual(before);

  const sealed = await listConnections(store.db);
  await migrate(store);
  expect(await listConnections(store.db)).toEqual(sealed);
});
