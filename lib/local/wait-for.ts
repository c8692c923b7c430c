import { setTimeout as sleep } from 'node:timers/promises';

export interface WaitOptions {
  timeoutMs?: number;
  intervalMs?: number;
  /** Completes "Timed out waiting for ...". */
  what?: string;
}

type Truthy<Value> = Exclude<Value, false | 0 | '' | null | undefined>;

/** Calls `check` until it returns something truthy. A throw counts as "not yet", and the last one is reported. */
export async function waitFor<Value>(
  check: () => Value | Promise<Value>,
  { timeoutMs = 30_000, intervalMs = 50, what = 'a condition' }: WaitOptions = {},
): Promise<Truthy<Value>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let cause: unknown;
    try {
      const value = await check();
      if (value) return value as Truthy<Value>;
    } catch (error) {
      cause = error;
    }
    if (Date.now() >= deadline) {
      throw new Error(`Timed out waiting for ${what}${cause instanceof Error ? `: ${cause.message}` : ''}`, { cause });
    }
    await sleep(intervalMs);
  }
}
