import { expect, it } from 'vitest';
import { LOOSE, notationOf, NUMBER } from './typed-values';

it.each([
  ['12', 12],
  ['9007199254740993', '9007199254740993'],
  ['new', 'new'],
  ['"12"', '12'],
  ['""', ''],
  ['false', false],
  ['[1,"a"]', [1, 'a']],
])('reads %s and writes it back the same', (text, value) => {
  expect(LOOSE.read(text)).toEqual(value);
  expect(LOOSE.write(value)).toBe(text);
});

it('takes a number with stray spaces, and refuses one with a comma', () => {
  expect(NUMBER.read(' 5 ')).toBe(5);
  for (const text of ['1,5', ' ', '0x10']) expect(() => NUMBER.read(text)).toThrow('digits only');
});

it.each([
  ['keyword', '1.10', '1.10'],
  ['keyword', 'true', 'true'],
  ['keyword', '[1.10]', ['1.10']],
  ['keyword', 'null', null],
  [undefined, '1.10', '1.10'],
  [undefined, '1.5', 1.5],
  ['double', '1.10', 1.1],
] as const)('reads a constant of the type %s from %s', (type, text, value) => {
  const notation = notationOf(type);
  expect(notation.read(text)).toEqual(value);
  expect(notation.read(notation.write(value))).toEqual(value);
});
