import { pause } from '@/lib/destinations/with-retries';
import { Interruption, type Brake } from './interruption';

const POLL_MS = 300;

/** Applies the brake when `look` finds a reason to, for as long as the work goes on. A look that fails finds none. */
export function watchRun(brake: Brake, look: () => Promise<Interruption['kind'] | undefined>): void {
  async function watch(): Promise<never> {
    for (;;) {
      await pause(POLL_MS, brake.aborted);
      const kind = await look().catch(() => undefined);
      if (kind) brake.stop(new Interruption(kind));
    }
  }
  watch().catch(() => undefined);
}
