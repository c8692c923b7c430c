import { afterEach, expect, test, vi } from 'vitest';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { toReport } from '@/lib/model/errors';
import { clientConfigs } from './client-configs';

type Settings = Partial<ResolvedConnection<'postgres'>>;

function configsOf(settings: Settings) {
  return clientConfigs({ type: 'postgres', name: 'shop', ...settings });
}

const passwordOf = (settings: Settings) => (configsOf(settings)[0]!.password as () => string)();

afterEach(() => vi.unstubAllEnvs());

test.each<[Settings, object]>([
  [
    { url: ' postgresql://ann@db.example:6432/shop/ \r\n' },
    { host: 'db.example', port: 6432, user: 'ann', database: 'shop' },
  ],
  [{ url: 'postgres://ann@[2001:db8::1]' }, { host: '2001:db8::1', port: 5432, database: 'ann' }],
  [{ url: 'postgres://db.example/my%20shop%2Feu%3F%23' }, { database: 'my shop/eu?#' }],
  [{ url: 'postgres:///shop?host=/run/postgresql&user=ann' }, { host: '/run/postgresql', user: 'ann', ssl: false }],
  [
    { url: 'postgres://db.example?dbname=shop&options=-c%20search_path%3Dapp' },
    { database: 'shop', options: '-c search_path=app' },
  ],
  [
    { host: ' db.example ', port: 5, database: 'shop' },
    { host: 'db.example', port: 5, user: 'postgres', database: 'shop' },
  ],
])('the address of %j', (settings, expected) => {
  expect(configsOf(settings)[0]).toMatchObject(expected);
});

test.each<[Settings, string[]]>([
  [{ url: 'postgres://ann@one:5433,[::1],two:5434/shop' }, ['one:5433', '::1:5432', 'two:5434']],
  [{ url: 'postgres:///shop?host=one,two&port=6432' }, ['one:6432', 'two:6432']],
  [{ url: 'postgres://one/shop?hostaddr=192.0.2.1' }, ['192.0.2.1:5432']],
  [{ host: 'one, two', port: 5 }, ['one:5', 'two:5']],
])('the hosts of %j', (settings, expected) => {
  expect(configsOf({ ...settings, sslMode: 'require' }).map(({ host, port }) => `${host}:${port}`)).toEqual(expected);
});

test("a password is percent-decoded, and never taken from this process's environment", () => {
  vi.stubEnv('PGPASSWORD', 'of another server');
  expect(passwordOf({ url: 'postgres://ann:p%40ss%2F%25@db.example/shop' })).toBe('p@ss/%');
  expect(() => passwordOf({ url: 'postgres://ann@db.example/shop' })).toThrow('connection "shop" has none');
});

test.each<[string, Settings['sslMode'], string[]]>([
  ['', undefined, ['tls', 'plain']],
  ['?sslmode=allow', undefined, ['plain', 'tls']],
  ['?sslmode=disable', undefined, ['plain']],
  ['?ssl=true', undefined, ['tls']],
  ['?sslrootcert=system', undefined, ['verified']],
  ['?sslrootcert=system&sslmode=require', undefined, ['verified']],
  ['?requiressl=1', undefined, ['tls']],
  ['?channel_binding=require', undefined, ['tls']],
  ['?gssencmode=prefer&schema=public&pool_size=5', undefined, ['tls', 'plain']],
  ['?sslmode=verify-full', 'disable', ['verified']],
  ['?sslmode=disable', 'require', ['tls']],
])('the query %j with sslMode %s tries %j', (query, sslMode, expected) => {
  const ways = configsOf({ url: `postgres://db.example/shop${query}`, sslMode }).map(({ ssl }) =>
    typeof ssl === 'object' ? (ssl.rejectUnauthorized ? 'verified' : 'tls') : 'plain',
  );
  expect(ways).toEqual(expected);
});

test.each<[Settings, string]>([
  [{}, 'has neither a URL nor a host'],
  [{ url: 'mysql://ann:hunter2@db.example/shop' }, 'has a URL that cannot be read'],
  [{ url: 'postgres://ann:hunter2/x@db.example/shop' }, 'has a URL that cannot be read'],
  [{ url: 'postgres://ann:hunter2#x@db.example/shop' }, 'has a URL that cannot be read'],
  [{ url: 'postgres://ann:hunter2@db.example:port/shop' }, 'has a URL that cannot be read'],
  [{ url: 'postgres://ann:hunter2@db.example/shop?sslmode=always' }, 'has the unknown sslmode "always"'],
  [{ url: 'postgres://db.example/shop?sslrootcert=absent.pem' }, 'names the sslrootcert file absent.pem'],
  [{ host: 'db.example', sslMode: 'verify-ca' }, 'names no authority'],
  ...[
    ['channel_binding=require&sslmode=disable', 'needs TLS'],
    ['channel_binding=required', 'unknown channel_binding'],
    ['gssencmode=require', 'gssencmode=require, which Indexloom cannot honour'],
    ['sslMode=require', 'sslMode, which Indexloom cannot honour'],
    ['requirepeer=postgres', 'requirepeer, which Indexloom cannot honour'],
    ['require_auth=md5,!password', 'require_auth that cannot be read'],
    ['sslmode=require&sslmode=disable', 'has a URL that cannot be read'],
    ['sslcrl=package.json', 'checks none'],
    ['ssl_min_protocol_version=1.3', 'unknown ssl_min_protocol_version'],
    ['target_session_attrs=leader', 'unknown target_session_attrs'],
  ].map(([query, words]): [Settings, string] => [{ url: `postgres://ann:hunter2@db.example/shop?${query}` }, words!]),
  [{ host: 'db.example', ca: 'root.pem' }, 'is not PEM text'],
])('%j is refused, without its password', async (settings, words) => {
  const report = await Promise.resolve(settings).then(configsOf).catch(toReport);
  expect(report).toMatchObject({ code: 'invalid_connection', message: expect.stringContaining(words) });
  expect(JSON.stringify(report)).not.toContain('hunter2');
});
