import { expect, test } from 'vitest';
import { connectionSchema } from './connection';
import { resolveConnection } from './resolve';
import { keepSecrets, splitSecrets } from './secrets';

const cloudId = (text: string) => `prod:${btoa(text)}`;
const resolve = (connection: object, env = {}) => resolveConnection('search', connectionSchema.parse(connection), env);

test.each([
  ['eu.found.io$abc$kibana', 'https://abc.eu.found.io'],
  ['eu.found.io:9243$abc$kibana', 'https://abc.eu.found.io:9243'],
  ['eu.found.io:443$abc:9244', 'https://abc.eu.found.io:9244'],
])('the cloud id of %s leads to %s', (text, url) => {
  expect(resolve({ type: 'elasticsearch', cloudId: cloudId(text) })).toMatchObject({ url });
});

test('a stored key does not follow a connection to another cloud id', () => {
  const at = (cluster: string) => ({ type: 'elasticsearch' as const, cloudId: cloudId(`eu.found.io$${cluster}`) });
  const stored = { ...at('abc'), apiKey: 'hush' };
  expect(splitSecrets(stored).settings).toEqual(at('abc'));
  expect([keepSecrets(at('abc'), stored), keepSecrets(at('other'), stored)]).toEqual([stored, at('other')]);
});

test('a region comes from the connection or from a variable', () => {
  const url = 'https://search-x.eu-west-1.es.amazonaws.com';
  const aws = { region: 'eu-west-1' };
  expect(resolve({ type: 'opensearch', url, aws: { region: { env: 'R' } } }, { R: aws.region })).toMatchObject({ aws });
  expect(resolve({ type: 'opensearch', url }, { INDEXLOOM_CONN_SEARCH_AWS_REGION: aws.region })).toMatchObject({ aws });
});

test.each([
  [{ type: 'elasticsearch', cloudId: 'prod:hush' }, 'The cloud id cannot be read'],
  [{ type: 'elasticsearch', cloudId: cloudId('a.io$b'), url: 'http://c' }, 'both url and cloudId'],
  [{ type: 'elasticsearch', url: 'http://me:hush@c', apiKey: 'hush' }, 'both apiKey and username'],
  [{ type: 'opensearch', url: 'http://c', aws: { region: 'Ireland' } }, 'such as eu-west-1'],
  [{ type: 'opensearch', url: 'http://c', username: 'me', aws: { region: 'eu-west-1' } }, 'both aws and username'],
  [{ type: 'opensearch', url: 'https://abc.eu-west-1.aoss.amazonaws.com' }, 'Amazon OpenSearch Serverless'],
])('%j is refused', (connection, words) => {
  expect(() => resolve(connection)).toThrow(words);
});
