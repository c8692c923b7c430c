import { expect, test } from 'vitest';
import { differences } from './difference';

test('key order and the spelling of a number are no difference', () => {
  expect(differences('{"a":1.50,"b":{"c":100,"d":-0.0}}', '{ "b": {"d":0,"c":1e2}, "a": 15E-1 }')).toEqual([]);
});

test('each changed, missing and extra value is named, with every digit', () => {
  const source = '{"id":9007199254740993,"tags":["a","b"],"reviews":[{"stars":5}],"note":null,"__proto__":1,"n":"1"}';
  const indexed =
    '{"id":9007199254740992,"tags":["a"],"reviews":[{"stars":4}],"extra":{"x":[1.10]},"__proto__":2,"n":1}';
  expect(differences(source, indexed)).toEqual([
    { path: 'id', source: '9007199254740993', indexed: '9007199254740992' },
    { path: 'tags[1]', source: '"b"' },
    { path: 'reviews[0].stars', source: '5', indexed: '4' },
    { path: 'note', source: 'null' },
    { path: '__proto__', source: '1', indexed: '2' },
    { path: 'n', source: '"1"', indexed: '1' },
    { path: 'extra', indexed: '{"x":[1.10]}' },
  ]);
});

test('at most 100 differences are listed', () => {
  expect(differences(`{"a":[${'1,'.repeat(5000)}1]}`, '{"a":[]}')).toHaveLength(100);
});
