import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { privateAuthority } from '@/lib/destinations/testing/private-authority';
import { giveToServerUser } from '@/lib/local/server-user';
import { throwawayPostgres, type ThrowawayPostgres } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import type { ResolvedConnection } from '@/lib/model/connection';
import { toReport } from '@/lib/model/errors';
import { openSource } from '../source';

type Settings = Partial<ResolvedConnection<'postgres'>>;

const RULES = `hostssl secure all all scram-sha-256
hostnossl clear all all scram-sha-256
host postgres all all scram-sha-256`;

let server: ThrowawayPostgres;
const authorities = { none: '', right: '', wrong: '' };

// The certificate names localhost and not 127.0.0.1.
beforeAll(async () => {
  const { ca, cert, key } = await privateAuthority('DNS:localhost');
  Object.assign(authorities, { right: ca, wrong: (await privateAuthority()).ca });
  server = await throwawayPostgres(async (folder) => {
    const files = Object.entries({ ssl_cert_file: cert, ssl_key_file: key, hba_file: RULES });
    for (const [name, text] of files) {
      await writeFile(join(folder, name), text, { mode: 0o600 });
      await giveToServerUser(join(folder, name));
    }
    return { ssl: 'on', ...Object.fromEntries(files.map(([name]) => [name, join(folder, name)])) };
  });
  for (const name of ['secure', 'clear'])
    await withClient(server.url, (client) => client.query(`create database ${name}`));
});
afterAll(() => server.stop());

async function outcomeOf(settings: Settings): Promise<string> {
  const source = openSource({ type: 'postgres', name: 'shop', url: server.url, ...settings }, { purpose: 'test' });
  return source
    .read((client) => client.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()'))
    .then(({ rows }) => (rows[0].ssl ? 'tls' : 'plain'))
    .catch((error: unknown) => toReport(error).code)
    .finally(source.close);
}

test.each<[Settings['sslMode'], keyof typeof authorities, Settings, string]>([
  ['disable', 'none', {}, 'plain'],
  ['disable', 'none', { database: 'secure' }, 'source_authentication'],
  ['allow', 'none', {}, 'plain'],
  ['allow', 'none', { database: 'secure' }, 'tls'],
  [undefined, 'none', {}, 'tls'],
  ['prefer', 'none', { database: 'clear' }, 'plain'],
  ['require', 'none', {}, 'tls'],
  ['require', 'none', { database: 'clear' }, 'source_authentication'],
  ['require', 'wrong', {}, 'source_tls'],
  ['verify-ca', 'right', {}, 'tls'],
  ['verify-ca', 'wrong', {}, 'source_tls'],
  ['verify-full', 'right', { host: 'localhost' }, 'tls'],
  ['verify-full', 'right', { host: '127.0.0.1' }, 'source_tls'],
  ['verify-full', 'wrong', { host: 'localhost' }, 'source_tls'],
  ['verify-full', 'none', { host: 'localhost' }, 'source_tls'],
])('sslmode %s with the authority %s and %j gives %s', async (sslMode, authority, settings, expected) => {
  expect(await outcomeOf({ sslMode, ca: authorities[authority], ...settings })).toBe(expected);
});

test('a server without TLS is used under prefer, and refused under require', async () => {
  await server.restart({ ssl: 'off' });
  expect(await outcomeOf({ sslMode: 'prefer' })).toBe('plain');
  expect(await outcomeOf({ sslMode: 'require' })).toBe('source_tls');
  expect(await outcomeOf({ password: 'wrong' })).toBe('source_authentication');
});
