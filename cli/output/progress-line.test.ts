import { expect, test } from 'vitest';
import { progressLine } from './progress-line';

const counts = { expected: null, read: 0, written: 0, rejected: 0, deleted: 0, missing: 0, stale: 0, extra: 0 };
const run = {
  mode: 'full',
  phase: 'loading',
  status: 'running',
  counts,
  documentsPerSecond: null,
  live: null,
} as const;

test('a load shows its share, its rate and the time left', () => {
  const loaded = { ...counts, expected: 100_000, written: 39_998, rejected: 2 };
  expect(progressLine({ ...run, counts: loaded, documentsPerSecond: 8000 })).toBe(
    'Loading: 40,000 of 100,000 (40%), 8,000 a second, 7.5 s left, 2 rejected',
  );
});

test('a count that has passed its estimate stands alone', () => {
  expect(progressLine({ ...run, counts: { ...counts, expected: 10, written: 12 } })).toBe('Loading: 12 documents');
});

test('live sync shows its backlog, and that it is degraded', () => {
  const live = { backlog: 30, lagMs: 2000, retainedWalBytes: 0 };
  expect(progressLine({ ...run, mode: 'live', phase: 'following', status: 'degraded', live })).toBe(
    'Following, degraded: 0 written, 30 pending, 2.0 s behind',
  );
});
