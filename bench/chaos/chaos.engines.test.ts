import { expect, test } from 'vitest';
import { testServers } from '@/lib/local/testing';
import { runChaos } from './run-chaos';

test('both indexes equal the source after writes through a round of faults', { timeout: 300_000 }, async () => {
  const [round] = await runChaos({
    seed: 1,
    faults: [
      'freeze a worker briefly',
      'roll back',
      'cut off an engine',
      'tamper with the engines',
      'crash the source',
      'restore the app database',
      'kill a worker',
    ],
    engines: testServers(),
  });

  expect(round?.wrong).toEqual([]);
  expect(round?.transactions).toBeGreaterThan(0);
  expect(round?.documents).toBeGreaterThan(2_000);
});
