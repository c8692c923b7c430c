import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkShape } from '../file/check-shape';
import { connectionSchema, type Connection } from './connection';
import { joinSecrets, keepSecrets, splitSecrets } from './secrets';
import { postgresTarget } from './target';

function withAddress(address: string): Connection {
  if (address.includes('search')) return { type: 'typesense', hosts: [address] };
  return { type: /^\s*http/.test(address) ? 'opensearch' : 'postgres', url: address };
}

test.each([
  ['postgres://app:hunter2@db:5432/shop', 'postgres://app@db:5432/shop'],
  ['postgres://app:hunter2@one:5432,[::1],two:5433/shop', 'postgres://app@one:5432,[::1],two:5433/shop'],
  ['postgres://app:ab&password=cd@db/shop', 'postgres://app@db/shop'],
  ['postgres://app:50% o@f:f@db/shop', 'postgres://app@db/shop'],
  ['postgres://app@server:hunter2@db/shop', 'postgres://app@server@db/shop'],
  ['postgres://db/shop?password=hunter2', 'postgres://db/shop'],
  ['postgres://db/shop?pwd=hunter2&schema=public', 'postgres://db/shop?schema=public'],
  ['postgres://db/shop?options=-c%20app.key%3Dhunter2', 'postgres://db/shop'],
  ['postgres://db:5432/shop?password=a@b&sslmode=require', 'postgres://db:5432/shop?sslmode=require'],
  ['postgres://db/shop?sslmode=require&sslpassword=hunter2', 'postgres://db/shop?sslmode=require'],
  [' https://admin:hunter2@[::1]:9200/', 'https://admin@[::1]:9200/'],
  ['https://example.com/base?token=hunter2', 'https://example.com/base'],
  ['user:hunter2@search:8108', 'user@search:8108'],
  ['postgres://app@db:5432/shop', 'postgres://app@db:5432/shop'],
  ['postgres://db:5432/shop?user=app@server', 'postgres://db:5432/shop?user=app@server'],
  ['search:8108, search:8109', 'search:8108, search:8109'],
])('%s is accepted, and shown as %s', (address, shown) => {
  expect(splitSecrets(connectionSchema.parse(withAddress(address))).settings).toEqual(withAddress(shown));
});

test.each<Connection>([
  ...[
    'postgres://u:2024?Go=hunter2!@host/db',
    'postgres://u:k@9Zt?x=hunter2!q@host/db',
    'postgres://u:12?password=hunter2@host/db',
    'postgres://app:12#a/b@c?hunter2@db/shop',
    'postgres://app:12/hunter2@db',
    'postgres://app:hunter2',
    'postgres://db/shop;password=hunter2',
    'postgres://db/shop?sslmode=require;password=hunter2',
    'jdbc:postgresql://db/shop?password=hunter2',
    'Host=h;Password=hunter2',
    "host=db password='hunter2' dbname=shop",
    'https://u:443/hunter2@example.com',
    'https://u:443\\hunter2@example.com',
    'u:12,hunter2@search',
  ].map(withAddress),
  { type: 'postgres', host: 'Host=h;Password=hunter2' },
  { type: 'postgres', database: 'postgres://app:hunter2@db/shop' },
  { type: 'opensearch', username: 'app:hunter2@example.com' },
])('%j is refused without being quoted, and is hidden whole where it was stored', (connection) => {
  const { problems } = checkShape(connectionSchema, connection);
  expect(problems).toMatchObject([
    { code: 'invalid_value', message: expect.stringMatching(/percent-encode|in "url"/) },
  ]);
  expect(JSON.stringify(problems)).not.toContain('hunter2');
  const { settings, secrets } = splitSecrets(connection);
  expect(Object.values(settings).flat()).toEqual([connection.type]);
  expect(joinSecrets(settings, secrets)).toEqual(connection);
});

const PIECES = [
  ...'@:/?#&=,;%+ \\[]é\n',
  '2024',
  '9Zt',
  'x=',
  '%40',
  '://',
  '?password=',
  '?user=',
  '?sslmode=',
  '?host=',
];
const passwords = fc.oneof(
  fc.string({ minLength: 1 }),
  fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 8 }),
);

test.each([
  ['postgres://app', '@db:5432/shop'],
  ['postgres://app', '@one,two/shop?sslmode=require'],
  ['https://app', '@example.com:9200'],
  ['app', '@search:8108'],
])('whatever password is pasted into %s%s, none of it is shown', (start, end) => {
  const check = (password: string): void => {
    const connection = withAddress(`${start}:${password}${end}`);
    const { settings, secrets } = splitSecrets(connection);
    const isAccepted = connectionSchema.safeParse(connection).success;
    expect(Object.values(settings).flat()).toEqual([connection.type, ...(isAccepted ? [start + end] : [])]);
    expect(joinSecrets(settings, secrets)).toEqual(connection);

    const encoded = connectionSchema.parse(withAddress(`${start}:${encodeURIComponent(password)}${end}`));
    expect(splitSecrets(encoded).settings).toEqual(withAddress(start + end));
    if (encoded.type !== 'postgres') return;
    expect(decodeURIComponent(postgresTarget(encoded).url!.password!)).toBe(password);
  };
  fc.assert(fc.property(passwords, check), { seed: 11, numRuns: 1000 });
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
  [
    'spaces and a slash',
    { ...shown, url: ' postgres://app@db/shop/ ' },
    { ...stored, url: 'postgres://app:in-url@db/shop/' },
  ],
  [
    'how the address is written',
    { ...shown, url: 'postgresql://app@db:5432/shop?sslmode=require' },
    { ...stored, url: 'postgresql://app:in-url@db:5432/shop?sslmode=require' },
  ],
  ['the password', { ...shown, password: 'next' }, { ...stored, password: 'next' }],
  ['to a reference', { ...shown, password: { env: 'P' } }, { ...stored, password: { env: 'P' } }],
])('an edit that changes %s keeps the other secrets', (_, edited, expected) => {
  expect(keepSecrets(edited, stored)).toEqual(expected);
});

test('a URL with a new password puts an end to both stored ones', () => {
  const edited = { ...shown, url: 'postgres://app:next@db/shop' };
  expect(keepSecrets(edited, stored)).toEqual(edited);
});

test('each host gets its own password back, in any order', () => {
  const typesense = (...hosts: string[]): Connection => ({ type: 'typesense', hosts });
  expect(keepSecrets(typesense('https://u@b', 'https://u@a/'), typesense('https://u:1@a', 'https://u:2@b'))).toEqual(
    typesense('https://u:2@b', 'https://u:1@a/'),
  );
});

test.each<Connection>([
  { ...shown, url: 'postgres://app@db,elsewhere/shop' },
  { ...shown, url: 'postgres://app@db/shop?hostaddr=192.0.2.1' },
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
