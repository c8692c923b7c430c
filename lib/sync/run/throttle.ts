import { pause } from '@/lib/destinations/with-retries';
import type { Timings } from '@/lib/model/runs/timings';

export interface Throttle {
  /** Waits until what has been read so far is paid for. */
  ready(signal: AbortSignal): Promise<void>;
  spend(documents: number): void;
  /** How long `ready` would wait. */
  owedMs(): number;
}

/** Waiting comes before a query and never inside one, so that going slowly keeps no transaction open. */
export function createThrottle(documentsPerSecond = Infinity): Throttle {
  let paidAt = 0;
  return {
    async ready(signal) {
      while (paidAt > Date.now()) await pause(paidAt - Date.now(), signal);
    },
    owedMs: () => paidAt - Date.now(),
    spend(documents) {
      paidAt = Math.max(paidAt, Date.now()) + (documents * 1000) / documentsPerSecond;
    },
  };
}

/** Time that is spent, in milliseconds, is paid for with a rest. */
export function createBudget({ patrolShare }: Timings): Throttle {
  return createThrottle((1000 * patrolShare) / (1 - patrolShare));
}
