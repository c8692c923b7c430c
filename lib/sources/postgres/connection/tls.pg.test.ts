import { execFile } from 'node:child_process';
import { createPrivateKey } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { connect as connectTls, TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { privateAuthority } from '@/lib/destinations/testing/private-authority';
import { giveToServerUser } from '@/lib/local/server-user';
import { throwawayPostgres, type ThrowawayPostgres } from '@/lib/local/testing';
import { withClient } from '@/lib/local/with-client';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { toReport } from '@/lib/model/errors';
import { openDatabase } from './database';

type Settings = Partial<ResolvedConnection<'postgres'>>;

const RULES = `hostssl secure all all scram-sha-256
hostnossl clear all all scram-sha-256
hostssl trusting all all trust
hostssl cleartext all all password
hostssl certified all all scram-sha-256 clientcert=verify-ca
host postgres all all scram-sha-256`;

let home: string;
let server: ThrowawayPostgres;
const authorities = { none: '', right: '', wrong: '' };

/** One list that is empty, and one that holds the server's certificate. */
async function writeRevocationLists(cwd: string, caKey: string): Promise<void> {
  const config = '[ca]\ndefault_ca=own\n[own]\ndatabase=index.txt\ndefault_md=sha256\ndefault_crl_days=1\n';
  for (const [name, text] of Object.entries({ 'ca.key': caKey, 'ca.cnf': config, 'index.txt': '' }))
    await writeFile(join(cwd, name), text);
  for (const step of ['-gencrl -out empty.crl', '-revoke ssl_cert_file', '-gencrl -out revoked.r0'])
    await promisify(execFile)('openssl', `ca -config ca.cnf -cert ssl_ca_file -keyfile ca.key ${step}`.split(' '), {
      cwd,
    });
}

// The certificate names localhost and not 127.0.0.1.
beforeAll(async () => {
  const { ca, caKey, cert, key } = await privateAuthority('DNS:localhost');
  Object.assign(authorities, { right: ca, wrong: (await privateAuthority()).ca });
  server = await throwawayPostgres(async (folder) => {
    const files = Object.entries({ ssl_cert_file: cert, ssl_key_file: key, ssl_ca_file: ca, hba_file: RULES });
    for (const [name, text] of files) {
      await writeFile(join(folder, name), text, { mode: 0o600 });
      await giveToServerUser(join(folder, name));
    }
    const encryption = { format: 'pem', type: 'pkcs8', cipher: 'aes-256-cbc', passphrase: 'sesame' } as const;
    await writeFile(join(folder, 'client.key'), createPrivateKey(key).export(encryption));
    await writeRevocationLists(folder, caKey);
    home = folder;
    return {
      ssl: 'on',
      ssl_max_protocol_version: 'TLSv1.2',
      ...Object.fromEntries(files.map(([name]) => [name, join(folder, name)])),
    };
  });
  for (const name of ['secure', 'clear', 'trusting', 'cleartext', 'certified'])
    await withClient(server.url, (client) => client.query(`create database ${name}`));
});
afterAll(() => server.stop());

async function outcomeOf(settings: Settings): Promise<string> {
  const source = openDatabase({ type: 'postgres', name: 'shop', url: server.url, ...settings }, { purpose: 'test' });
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

test.each([
  ['secure', 'channel_binding=require', 'tls'],
  ['clear', 'channel_binding=require', 'source_authentication'],
  ['trusting', 'channel_binding=require', 'source_authentication'],
  ['cleartext', 'channel_binding=require', 'source_authentication'],
  ['cleartext', 'channel_binding=prefer', 'tls'],
  ['secure', 'require_auth=scram-sha-256', 'tls'],
  ['secure', 'require_auth=!scram-sha-256', 'source_authentication'],
  ['cleartext', 'require_auth=md5,scram-sha-256', 'source_authentication'],
  ['trusting', 'require_auth=!none', 'source_authentication'],
  ['trusting', 'require_auth=none', 'tls'],
  ['secure', 'sslmode=require&ssl_min_protocol_version=TLSv1.2', 'tls'],
  ['secure', 'sslmode=require&ssl_min_protocol_version=TLSv1.3', 'source_tls'],
  ['secure', 'sslmode=verify-ca&sslrootcert=~/ssl_ca_file&sslcrl=~/empty.crl', 'tls'],
  ['secure', 'sslmode=verify-ca&sslrootcert=~/ssl_ca_file&sslcrl=~/revoked.r0', 'source_tls'],
  ['secure', 'sslmode=verify-ca&sslrootcert=~/ssl_ca_file&sslcrldir=~', 'source_tls'],
  ['secure', 'sslmode=verify-full&sslrootcert=~/ssl_ca_file&host=localhost&hostaddr=127.0.0.1', 'tls'],
  ['certified', 'sslmode=require&sslcert=~/ssl_cert_file&sslkey=~/client.key&sslpassword=sesame', 'tls'],
  ['certified', 'sslmode=require&sslcert=~/ssl_cert_file&sslkey=~/client.key&sslpassword=wrong', 'source_tls'],
  [
    'certified',
    'sslmode=require&sslcert=~/ssl_cert_file&sslkey=~/ssl_key_file&sslcertmode=disable',
    'source_authentication',
  ],
])('the database %s with %s gives %s', async (database, query, expected) => {
  expect(await outcomeOf({ url: `${server.url}?${query.replaceAll('~', home)}`, database })).toBe(expected);
});

test('channel binding notices a proxy that ends TLS with a certificate of its own', async () => {
  const { cert, key } = await privateAuthority();
  const proxy = createServer((inner) => {
    const outer = connect(server.port, '127.0.0.1');
    // The request for TLS and its answer go in the clear.
    inner.once('data', (request) => outer.write(request));
    outer.once('data', (answer) => {
      inner.write(answer);
      const near = new TLSSocket(inner, { isServer: true, cert, key });
      pipeline(near, connectTls({ socket: outer, rejectUnauthorized: false }), near, () => undefined);
    });
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());
  const { port } = proxy.address() as AddressInfo;
  expect(await outcomeOf({ url: `${server.url}?sslmode=require`, port })).toBe('tls');
  expect(await outcomeOf({ url: `${server.url}?channel_binding=require`, port })).toBe('source_authentication');
});

test('a server without TLS is used under prefer, and refused under require', async () => {
  await server.restart({ ssl: 'off' });
  expect(await outcomeOf({ sslMode: 'prefer' })).toBe('plain');
  expect(await outcomeOf({ sslMode: 'require' })).toBe('source_tls');
  expect(await outcomeOf({ url: `${server.url}?channel_binding=require` })).toBe('source_tls');
  expect(await outcomeOf({ password: 'wrong' })).toBe('source_authentication');
});
