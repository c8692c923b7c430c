import { afterEach, expect, test, vi } from 'vitest';
import { pause } from '@/lib/destinations/with-retries';
import { createThrottle } from './throttle';

vi.mock('@/lib/destinations/with-retries', () => ({
  pause: vi.fn(async (ms: number) => void vi.setSystemTime(Date.now() + ms)),
}));
afterEach(() => vi.useRealTimers());

test('reading waits until what was read is paid for, and idle time is not saved up', async () => {
  vi.setSystemTime(0);
  const [throttle, { signal }] = [createThrottle(100), new AbortController()];
  throttle.spend(250);
  await throttle.ready(signal);
  vi.setSystemTime(60_000);
  throttle.spend(50);
  await throttle.ready(signal);
  expect(vi.mocked(pause).mock.calls.map(([ms]) => ms)).toEqual([2500, 500]);
});
