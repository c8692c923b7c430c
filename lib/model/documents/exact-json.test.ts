import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseExact, printExact } from './exact-json';

test('any JSON is printed as it was read, on one line or indented', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const parsed = parseExact(JSON.stringify(value, null, '\t'));
      expect(printExact(parsed)).toBe(JSON.stringify(value));
      expect(printExact(parsed, '  ')).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('digits, the order of keys and a text of a million escapes survive', () => {
  const text = `{"2":12345678901234567890.1230,"1":"${'\\"'.repeat(1_000_000)}","__proto__":{"isLosslessNumber":true}}`;
  expect(printExact(parseExact(text)) === text).toBe(true);
});
