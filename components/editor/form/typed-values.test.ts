import { expect, it } from 'vitest';
import { LOOSE, NUMBER } from './typed-values';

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
  expect(() => NUMBER.read('1,5')).toThrow('digits only');
});
