import { expect, test } from 'vitest';
import { useDatabase } from '../testing/use-database';

const SECRET = [
  ...['password_hash', 'passwordhash', '"PasswordDigest"', 'user_pass', 'pwd', 'salt', 'hash', 'encrypted_dob'],
  ...['reset_token', 'accesstoken', 'tokens', 'client_secret', 'api_key', 'apikey', 'private_key', 'recovery_codes'],
].map((name) => `${name} text`);
const SECRET_NUMBERS = ['ssn bigint', 'pin int', 'otp_code int', 'card_number numeric'];
const HONEST = [
  ...['token_count int', 'total_tokens int', 'has_password boolean', 'password_changed_at timestamptz'],
  ...['token_type', 'hashtag', 'hash_tags', 'secretary', 'content_hash', 'geohash', 'passport', 'boarding_pass']
    .concat(['pin_code', 'keywords', 'sort_key', 'saltwater', 'tokenizer', 'author', 'country_code'])
    .map((name) => `${name} text`),
];

const db = useDatabase(`
  create table everything (id int primary key, ${[...SECRET, ...SECRET_NUMBERS, ...HONEST].join(', ')});
  create table users (id int primary key, name text, password_hash text, reset_token text);
  insert into users values (1, 'Ann', 'hush', 'hush');
  create table sessions (token text primary key, user_id int);
  create table commits (hash text primary key, subject text);`);

const users = { table: 'users', allColumns: true };

test('allColumns takes honest columns, and none that looks secret', async () => {
  const { entry } = await db.bind({ table: 'everything', allColumns: true });
  expect(entry.fields.map(({ name }) => name)).toEqual(['id', ...HONEST.map((column) => column.split(' ')[0])]);
});

test('what was left out is named, until it is excluded or mapped', async () => {
  expect(await db.documents(users)).toEqual([{ id: 1, name: 'Ann' }]);
  const notice = {
    severity: 'warning',
    code: 'secret_left_out',
    message: 'allColumns leaves out "password_hash", "reset_token" of users, which look secret',
  };
  expect((await db.bind(users)).problems).toMatchObject([notice]);
  expect(await db.check(users)).toMatchObject([notice]);

  const decided = { ...users, exclude: ['password_hash'], fields: [{ name: 'reset_token', type: 'keyword' as const }] };
  expect(await db.check(decided)).toEqual([]);
  expect(await db.documents(decided)).toEqual([{ reset_token: 'hush', id: 1, name: 'Ann' }]);
});

test('an exclusion that names no column keeps every document from being built', async () => {
  const entry = { ...users, exclude: ['reset_token', 'pasword_hash'] };
  expect((await db.bind(entry)).problems[0]).toMatchObject({
    severity: 'error',
    code: 'exclude_unknown',
    path: ['exclude', 1],
    remedy: 'Did you mean "password_hash"?',
  });
  await expect(db.build(entry)).rejects.toThrow('no column "pasword_hash" to exclude');
});

test('a primary key that looks secret does not become the id unless "key" says so', async () => {
  const sessions = { table: 'sessions', allColumns: true, exclude: ['token'] };
  expect(await db.findings(sessions)).toEqual(['error secret_in_id key']);
  expect(await db.findings({ ...sessions, key: ['token'] })).toEqual([]);
  expect(await db.findings({ table: 'commits', allColumns: true })).toEqual(['warning secret_left_out allColumns']);
});
