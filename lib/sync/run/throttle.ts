import { pause } from '@/lib/destinations/with-retries';

export interface Throttle {
  /** Waits until what has been read so far is paid for. */
  ready(signal: AbortSignal): Promise<void>;
  spend(documents: number): void;
}

/** Waiting comes before a query and never inside one, so that going slowly keeps no transaction open. */
export function createThrottle(documentsPerSecond = Infinity): Throttle {
  let paidAt = 0;
  return {
    async ready(signal) {
      while (paidAt > Date.now()) await pause(paidAt - Date.now(), signal);
    },
    spend(documents) {
      paidAt = Math.max(paidAt, Date.now()) + (documents * 1000) / documentsPerSecond;
    },
  };
}
