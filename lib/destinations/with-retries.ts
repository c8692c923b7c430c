import { setTimeout as sleep } from 'node:timers/promises';
import { PassingError } from '@/lib/model/errors';
import { EngineUnavailable, type Outcome } from './failures';
import type { Retry } from './writer';

export interface RetryOptions {
  maxRetries: number;
  signal?: AbortSignal;
  onRetry?: (retry: Retry) => void;
}

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 15_000;

/** Doubles with each retry, give or take a quarter. Eight retries last at least 34 seconds. */
export function backoffMs(retry: number, random = Math.random()): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** (retry - 1), LONGEST_DELAY_MS) * (0.75 + random / 2));
}

export function outcomeOf(error: unknown): Outcome {
  return error instanceof EngineUnavailable ? error.outcome : {};
}

/** Waits before the retry of that number, or throws the error when no retry is due. */
export async function awaitRetry(
  error: unknown,
  retry: number,
  { maxRetries, signal, onRetry }: RetryOptions,
): Promise<void> {
  signal?.throwIfAborted();
  const outcome = outcomeOf(error);
  if (!(error instanceof PassingError) || outcome.final) throw error;
  if (retry > maxRetries) {
    throw new EngineUnavailable(error.code, error.message, error.report.remedy, { ...outcome, final: true });
  }
  const delayMs = Math.max(backoffMs(retry), outcome.retryAfterMs ?? 0);
  onRetry?.({ error, retry, delayMs });
  await pause(delayMs, signal);
}

/** Throws the signal's own reason, which says why the work stopped. */
export async function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  await sleep(delayMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Calls again after each passing failure. */
export async function withRetries<Value>(attempt: () => Promise<Value>, options: RetryOptions): Promise<Value> {
  for (let retry = 1; ; retry++) {
    options.signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      await awaitRetry(error, retry, options);
    }
  }
}
