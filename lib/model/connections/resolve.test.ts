import { describe, expect, test } from 'vitest';
import { toReport } from '../errors';
import { connectionSchema } from './connection';
import { overrideVariable, resolveConnection, resolveDestination } from './resolve';

function failure(work: () => unknown) {
  try {
    work();
  } catch (error) {
    return toReport(error);
  }
  throw new Error('Nothing was thrown');
}

describe('precedence', () => {
  const env = { KEY: 'referenced', INDEXLOOM_CONN_SEARCH_API_KEY: 'override' };
  const url = 'http://127.0.0.1:7700';

  test.each([
    ['a reference beats the override', { env: 'KEY' }, env, 'referenced'],
    ['the override beats a literal', 'literal', env, 'override'],
    ['the override fills a gap', undefined, env, 'override'],
    ['a literal stands alone', 'literal', {}, 'literal'],
    ['an empty override is no override', 'literal', { INDEXLOOM_CONN_SEARCH_API_KEY: '' }, 'literal'],
  ])('%s', (_, apiKey, variables, expected) => {
    expect(resolveConnection('search', { type: 'meilisearch', url, apiKey }, variables).apiKey).toBe(expected);
  });

  test.each(['ABSENT', 'constructor'])('an unset reference to %s is an error, whatever the override', (name) => {
    const report = failure(() => resolveConnection('search', { type: 'meilisearch', url, apiKey: { env: name } }, env));
    expect(report).toMatchObject({ code: 'unset_variable', message: expect.stringContaining(name) });
  });

  test('an overriding URL beats the parts, and takes their password only when it has none', () => {
    const parts = { type: 'postgres', host: 'old', port: 1, user: { env: 'ABSENT' }, password: 'kept' } as const;
    const resolve = (url: string) => resolveConnection('shop', parts, { INDEXLOOM_CONN_SHOP_URL: url });
    expect(resolve('postgres://a:b@new/db')).toEqual({ name: 'shop', type: 'postgres', url: 'postgres://a:b@new/db' });
    expect(resolve('postgres://a@new:5/db')).toMatchObject({ url: 'postgres://a@new:5/db', password: 'kept' });
  });

  test('keys that are not text have overrides too', () => {
    const env = { INDEXLOOM_CONN_DB_PORT: '6432', INDEXLOOM_CONN_DB_SSL_MODE: 'require' };
    expect(resolveConnection('db', { type: 'postgres', host: 'h', port: 1 }, env)).toMatchObject({
      port: 6432,
      sslMode: 'require',
    });
  });

  test('an index prefix follows the same rules', () => {
    const env = { PREFIX: ' staging ', INDEXLOOM_CONN_SEARCH_INDEX_PREFIX: 'ci' };
    expect(resolveDestination({ connection: 'search', indexPrefix: { env: 'PREFIX' } }, env).indexPrefix).toBe(
      'staging',
    );
    expect(resolveDestination({ connection: 'search', indexPrefix: 'dev' }, env).indexPrefix).toBe('ci');
  });
});

test('a name becomes a legal variable', () => {
  expect(overrideVariable('eu shop-2', 'apiKey')).toBe('INDEXLOOM_CONN_EU_SHOP_2_API_KEY');
});

test('stray spaces, line ends and trailing slashes are dropped, but not the spaces of a password', () => {
  const search = { type: 'opensearch', url: ' https://search:9200/base// ', password: { env: 'P' } } as const;
  expect(resolveConnection('s', search, { P: ' pass \r\n' })).toMatchObject({
    url: 'https://search:9200/base',
    password: ' pass ',
  });
  const url = (url: string) => resolveConnection('db', { type: 'postgres', url }, {}).url;
  expect(url('postgres://h/shop/\n')).toBe('postgres://h/shop');
  expect(url('postgres://h/shop/?sslmode=require')).toBe('postgres://h/shop?sslmode=require');
  expect(url('postgres:///?host=/tmp/')).toBe('postgres:///?host=/tmp/');
});

test("OpenSearch's user name takes the URL's password when it has none of its own", () => {
  const search = { type: 'opensearch', url: 'https://app:p%40ss@search', username: 'app' } as const;
  expect(resolveConnection('s', search, {})).toMatchObject({ username: 'app', password: 'p@ss' });
});

test('one variable may list several Typesense hosts', () => {
  const connection = { type: 'typesense' as const, hosts: [{ env: 'HOSTS' }, 'c:8108'], apiKey: 'key' };
  const { hosts } = resolveConnection('ts', connection, { HOSTS: 'a:8108, https://b/,' });
  expect(hosts).toEqual(['a:8108', 'https://b', 'c:8108']);
});

test.each([
  [{ type: 'postgres' }, 'INDEXLOOM_CONN_C_URL'],
  [{ type: 'meilisearch' }, 'INDEXLOOM_CONN_C_URL'],
  [{ type: 'typesense', hosts: ['a:1'] }, 'INDEXLOOM_CONN_C_API_KEY'],
  [{ type: 'typesense', apiKey: 'k' }, 'INDEXLOOM_CONN_C_HOSTS'],
  [{ type: 'opensearch', url: { env: 'EMPTY' } }, 'EMPTY'],
])('%j lacks a key, and the error names %s', (connection, variable) => {
  const report = failure(() => resolveConnection('c', connectionSchema.parse(connection), { EMPTY: ' ' }));
  expect(report).toMatchObject({ code: 'incomplete_connection', remedy: expect.stringContaining(variable) });
});

test.each(['postgres', 'opensearch'] as const)('a bad %s URL is refused by its variable, never its value', (type) => {
  const report = failure(() => resolveConnection('c', { type, url: { env: 'URL' } }, { URL: 'admin:hunter2@host' }));
  expect(report.message).toContain('read from URL');
  expect(JSON.stringify(report)).not.toContain('hunter2');
});
