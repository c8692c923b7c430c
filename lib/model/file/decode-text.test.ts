import { expect, test } from 'vitest';
import { LIMITS } from '../definition/limits';
import { decodeText } from './decode-text';

test('UTF-8 is read, without its mark', () => {
  expect(decodeText('a.yaml', Buffer.from('\uFEFFgröße'))).toBe('größe');
});

test.each([
  ['Latin-1', Buffer.from('größe', 'latin1'), 'not UTF-8'],
  ['UTF-16', Buffer.from('version: 1', 'utf16le'), 'not UTF-8'],
  ['too much', Buffer.alloc(LIMITS.fileBytes + 1, 'a'), 'limit of 2 MB'],
])('%s is refused, and never misread', (_, bytes, reason) => {
  expect(() => decodeText('a.yaml', bytes)).toThrow(reason);
});
