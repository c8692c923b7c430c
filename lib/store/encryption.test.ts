import { expect, test } from 'vitest';
import { decrypt, encrypt } from './encryption';

test('the same text encrypts differently each time, and comes back whole', () => {
  const sealed = [encrypt('key', 'größe 🔑'), encrypt('key', 'größe 🔑')];
  expect(sealed[0]).not.toBe(sealed[1]);
  expect(sealed.map((text) => decrypt('key', text))).toEqual(['größe 🔑', 'größe 🔑']);
});

test('another key, an altered text and a cut one are refused', () => {
  const sealed = encrypt('key', 'a stored password');
  expect(() => decrypt('other', sealed)).toThrow(/different INDEXLOOM_SECRET/);
  expect(() => decrypt('key', `${sealed}AAAA`)).toThrow(/different INDEXLOOM_SECRET/);
  expect(() => decrypt('key', 'v1.')).toThrow(/different INDEXLOOM_SECRET/);
});
