import { expect, vi } from 'vitest';

/** Like `expect.poll`, which loses track of its test when tests run concurrently. */
export function eventually(read: () => unknown, timeout = 120_000) {
  const until = (check: (value: unknown) => void) =>
    vi.waitFor(async () => check(await read()), { timeout, interval: 100 });
  return {
    toEqual: (expected: unknown) => until((value) => expect(value).toEqual(expected)),
    toMatchObject: (expected: object) => until((value) => expect(value).toMatchObject(expected)),
  };
}
