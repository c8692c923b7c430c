import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Timings } from '@/lib/model/runs/timings';
import { sendAlerts } from '@/lib/services/alerts/send-alerts';
import { checkReadiness } from '@/lib/services/check-readiness';
import { pruneHistory } from '@/lib/services/history/prune-history';
import { fireDueSchedules } from '@/lib/services/schedules/fire-due-schedules';
import { watchSlots } from '@/lib/sources/open-source';
import { forgetOldDoubts } from '@/lib/store/generations/doubts';
import { sweepLedger } from '@/lib/store/generations/ledger';
import { deleteAbandonedPipelines } from '@/lib/store/pipelines/unsaved-pipelines';
import { offerRanges, offerRuns } from '@/lib/store/runs/queue';
import { dropAbandoned } from '@/lib/sync/generation/drop';
import type { Host } from '@/lib/sync/run/host';
import { warn } from './log';

const LAST_CHORE_MS = 2000;

type Doer = Pick<Host, 'store' | 'env' | 'stopping' | 'timings'>;

interface Chore {
  name: string;
  everyMs(timings: Timings): number;
  perform(doer: Doer): Promise<unknown>;
}

const often = ({ choreMs }: Timings): number => choreMs;

/** Every worker does all of these, and each is safe when several do it at once. */
const CHORES: Chore[] = [
  { name: 'offer waiting runs', everyMs: often, perform: ({ store: { db } }) => offerRuns(db) },
  { name: 'offer ranges', everyMs: often, perform: ({ store: { db } }) => offerRanges(db) },
  { name: 'fire schedules', everyMs: () => 5000, perform: ({ store }) => fireDueSchedules(store) },
  { name: 'send alerts', everyMs: () => 10_000, perform: ({ store }) => sendAlerts(store) },
  { name: 'look at the slots', everyMs: often, perform: (doer) => watchSlots(doer, doer.timings.slotLookMs) },
  {
    name: 'sweep the ledger',
    everyMs: ({ choreMs }) => 10 * choreMs,
    perform: ({ store: { db }, stopping }) => sweepLedger(db, stopping),
  },
  { name: 'drop old indexes', everyMs: ({ choreMs }) => 10 * choreMs, perform: dropAbandoned },
  { name: 'forget old doubts', everyMs: () => 3_600_000, perform: ({ store: { db } }) => forgetOldDoubts(db) },
  { name: 'forget unsaved files', everyMs: () => 60_000, perform: ({ store: { db } }) => deleteAbandonedPipelines(db) },
  { name: 'prune the history', everyMs: () => 3_600_000, perform: ({ store }) => pruneHistory(store) },
];

/** Resolves once the process is stopping, and does not wait for a chore that a hung server holds up. */
export async function doChores(doer: Doer, chores = CHORES): Promise<void> {
  const { stopping } = doer;
  const loops = chores.map(async ({ name, everyMs, perform }) => {
    while (!stopping.aborted) {
      await perform(doer).catch((error: unknown) => stopping.aborted || warn(`Could not ${name}`, error));
      await sleep(everyMs(doer.timings), undefined, { signal: stopping }).catch(() => undefined);
    }
  });
  if (!stopping.aborted) await once(stopping, 'abort');
  await Promise.race([Promise.all(loops), sleep(LAST_CHORE_MS, undefined, { ref: false })]);
}

/** For the web process: once no worker has been alive for a while, it watches the slots and sends the alerts. */
export function standInForWorkers(doer: Doer): Promise<void> {
  let seenAt = Date.now();

  async function perform({ store, timings }: Doer): Promise<void> {
    if ((await checkReadiness(store)).workers > 0) seenAt = Date.now();
    else if (Date.now() - seenAt >= timings.leaseMs)
      await Promise.all([watchSlots(doer, timings.slotLookMs), sendAlerts(store)]);
  }

  return doChores(doer, [{ name: 'stand in for the workers', everyMs: often, perform }]);
}
