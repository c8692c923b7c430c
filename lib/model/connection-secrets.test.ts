import { expect, test } from 'vitest';
import type { Connection } from './connection';
import { joinSecrets, keepSecrets, splitSecrets, withoutPassword } from './connection-secrets';

test.each([
  ['postgres://app:hunter2@db:5432/shop', 'postgres://app@db:5432/shop'],
  ['postgres://app:12#a/b@c?d@db/shop', 'postgres://app@db/shop'],
  ['postgres://app:ab&password=cd@db/shop', 'postgres://app@db/shop'],
  ['postgres://app@server:hunter2@db/shop', 'postgres://app@server@db/shop'],
  ['postgres://db/shop?password=hunter2', 'postgres://db/shop'],
  ['postgres://db:5432/shop?password=a@b&sslmode=require', 'postgres://db:5432/shop?sslmode=require'],
  ['postgres://db/shop?sslmode=require&sslpassword=hunter2', 'postgres://db/shop?sslmode=require'],
  ["host=db password='hunter 2' dbname=shop", 'host=db  dbname=shop'],
  [' https://admin:hunter2@[::1]:9200/', ' https://admin@[::1]:9200/'],
  ['user:hunter2@search:8108', 'user@search:8108'],
  ['postgres://app@db:5432/shop', 'postgres://app@db:5432/shop'],
  ['postgres://db:5432/shop?user=app@server', 'postgres://db:5432/shop?user=app@server'],
  ['search:8108', 'search:8108'],
])('%s is shown as %s', (address, shown) => {
  expect(withoutPassword(address)).toBe(shown);
});

test('literals are secrets, references are not, and the parts join up again', () => {
  const connection: Connection = {
    type: 'typesense',
    hosts: ['a:8108', 'https://u:p@b', { env: 'C' }],
    apiKey: { env: 'KEY' },
  };
  const { settings, secrets } = splitSecrets(connection);
  expect(settings).toEqual({ ...connection, hosts: ['a:8108', 'https://u@b', { env: 'C' }] });
  expect(Object.keys(secrets)).toEqual(['hosts']);
  expect(joinSecrets(settings, secrets)).toEqual(connection);
});

const stored = { type: 'postgres', url: 'postgres://app:in-url@db/shop', password: 'apart' } as const;
const shown = { type: 'postgres', url: 'postgres://app@db/shop' } as const;

test.each<[string, Connection, Connection]>([
  ['nothing', shown, stored],
  ['spaces and a slash', { ...shown, url: ' postgres://app@db/shop/ ' }, stored],
  ['the password', { ...shown, password: 'next' }, { ...stored, password: 'next' }],
  ['to a reference', { ...shown, password: { env: 'P' } }, { ...stored, password: { env: 'P' } }],
  [
    'the password in the URL',
    { ...shown, url: 'postgres://app:next@db/shop' },
    { ...stored, url: 'postgres://app:next@db/shop' },
  ],
])('an edit that changes %s keeps the other secrets', (_, edited, expected) => {
  expect(keepSecrets(edited, stored)).toEqual(expected);
});

test.each<Connection>([
  { ...shown, url: 'postgres://app@elsewhere/shop' },
  { ...shown, url: 'postgres://app@db/shop?host=elsewhere' },
  { ...shown, url: 'postgres://app:x@elsewhere/?a=@db/shop' },
  { ...shown, url: { env: 'ELSEWHERE' } },
  { ...shown, host: 'elsewhere' },
  { ...shown, port: 5433 },
  { ...shown, type: 'opensearch' },
])('no secret follows to %j', (edited) => {
  expect(keepSecrets(edited, stored)).toEqual(edited);
});

test('a secret can be discarded', () => {
  expect(keepSecrets(shown, stored, ['url'])).toEqual({ ...shown, password: 'apart' });
});
