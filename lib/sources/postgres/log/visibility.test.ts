import { expect, test } from 'vitest';
import { seesTransaction } from './visibility';

test.each([
  ['100:105:101,103', 99, true],
  ['100:105:101,103', 102, true],
  ['100:105:101,103', 103, false],
  ['100:105:', 105, false],
  // The ids on either side of the first wrap of 32 bits, at 4294967296.
  ['4294967290:4294967300:4294967299', 4294967295, true],
  ['4294967290:4294967300:4294967299', 3, false],
  ['4294967290:4294967294:', 5, false],
])('the snapshot %s and transaction %i', (snapshot, xid, seen) => {
  expect(seesTransaction(snapshot, xid)).toBe(seen);
});
