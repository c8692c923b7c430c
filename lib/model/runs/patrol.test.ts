import { expect, test } from 'vitest';
import { nextDuty } from './patrol';

const calm = { passReason: null, believed: true, unfollowed: [], sincePassMs: 5, sinceReadBackMs: 5 };
const view = [
  { entry: 'a', reason: 'a view' },
  { entry: 'a', reason: 'a function' },
];
const [pass, readBack] = [
  { walk: 'pass', urgent: false },
  { walk: 'read-back', urgent: false },
];

test.each([
  ['all is followed', { sincePassMs: 99 }, 100, undefined],
  ['the time has come', { sinceReadBackMs: 100 }, 100, readBack],
  ['the ledger is not believed', { believed: false }, 100, readBack],
  ['an entry is not followed', { unfollowed: view, sincePassMs: 10 }, 100, { ...pass, entries: ['a'] }],
  ['it has just had a pass', { unfollowed: view, sincePassMs: 9 }, 100, undefined],
  [
    'a pass is owed, before a read-back that is due',
    { passReason: 'why', sinceReadBackMs: 100 },
    100,
    { ...pass, urgent: true },
  ],
  [
    'a pass is owed, with no ledger to go by',
    { passReason: 'why', believed: false },
    100,
    { ...readBack, urgent: true },
  ],
  [
    'passes have kept a read-back waiting',
    { passReason: 'why', sinceReadBackMs: 200 },
    100,
    { ...readBack, urgent: true },
  ],
  ['the patrol is off', { believed: false, unfollowed: view, sincePassMs: 99 }, 0, undefined],
  ['it is off, and a pass is owed', { passReason: 'why' }, 0, { ...pass, urgent: true }],
])('the next duty when %s', (_, facts, readBackMs, expected) => {
  expect(nextDuty({ ...calm, ...facts }, { readBackMs, passMs: 10 })).toEqual(expected);
});
