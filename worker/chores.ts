import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '@/lib/engine/host';
import { evaluateAlerts } from '@/lib/services/alerts/evaluate-alerts';
import { pruneHistory } from '@/lib/services/history/prune-history';
import { fireDueSchedules } from '@/lib/services/schedules/fire-due-schedules';
import { offerRanges, offerRuns } from '@/lib/store/queue';
import type { Store } from '@/lib/store/store';
import { warn } from './log';

/** Every worker does all of these, and each is safe when several do it at once. */
const CHORES: { name: string; everyMs: number; perform(store: Store): Promise<unknown> }[] = [
  { name: 'offer waiting runs', everyMs: 3000, perform: ({ db }) => offerRuns(db) },
  { name: 'offer ranges', everyMs: 3000, perform: ({ db }) => offerRanges(db) },
  { name: 'fire schedules', everyMs: 5000, perform: fireDueSchedules },
  { name: 'evaluate alerts', everyMs: 10_000, perform: evaluateAlerts },
  { name: 'prune the history', everyMs: 3_600_000, perform: pruneHistory },
];

/** Resolves once the worker is stopping. */
export async function doChores({ store, stopping }: Host): Promise<void> {
  await Promise.all(
    CHORES.map(async ({ name, everyMs, perform }) => {
      while (!stopping.aborted) {
        await perform(store).catch((error: unknown) => warn(`Could not ${name}`, error));
        await sleep(everyMs, undefined, { signal: stopping }).catch(() => undefined);
      }
    }),
  );
}
