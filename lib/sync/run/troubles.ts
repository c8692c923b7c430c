import { isEqual } from 'es-toolkit';
import pLimit from 'p-limit';
import { backoffMs, pause } from '@/lib/destinations/with-retries';
import { IndexloomError, isFinal, toReport } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { SOURCE_REPLACED } from '@/lib/sources/feed';
import { reportStatus } from '@/lib/store/runs/lifecycle';
import { logFailure } from '@/lib/store/runs/log';
import { updateTargets } from '@/lib/store/runs/progress';
import { isStoreOutage } from '@/lib/store/store';
import type { Job } from './job';
import { describeLane, type Lane } from './lane';

/** Retries are at most about four seconds apart, so that recovery is soon noticed. */
const LONGEST_BACKOFF = 5;

/** One loop of a live run, which is either well or in trouble. */
export interface Activity {
  name: string;
  lane?: Lane;
  /** It serves no search, so its failures are logged and leave the status alone. */
  aside?: boolean;
}

/** Keeps the run's status true: it is degraded for as long as any of its loops is in trouble. */
export class Troubles {
  private readonly open = new Map<Activity, { error: unknown; failures: number }>();
  private readonly inOrder = pLimit(1);

  constructor(private readonly job: Job) {}

  /** Reports the failure, and waits until it is time to try again. */
  async reportAndWait(job: Job, activity: Activity, error: unknown): Promise<void> {
    rethrowUnlessOwn(job, error);
    await pause(backoffMs(Math.min(await this.report(activity, error), LONGEST_BACKOFF)), job.brake.stopping);
  }

  /** Gives the number of failures in a row. */
  async report(activity: Activity, error: unknown): Promise<number> {
    const before = this.open.get(activity);
    const failures = (before?.failures ?? 0) + 1;
    this.open.set(activity, { error, failures });
    if (before && isEqual(toReport(before.error), toReport(error))) return failures;
    // An outage words itself in many ways, and one line for each kind of failure is enough.
    if (isFinal(error) || !before || toReport(before.error).code !== toReport(error).code)
      await logFailure(
        this.job.db,
        this.job.run.id,
        isFinal(error) && !activity.aside ? 'error' : 'warning',
        error,
        describe(activity),
      );
    await this.show(activity.lane);
    return failures;
  }

  /** Leaves the status as it is, for whoever reports next. */
  drop(activity: Activity): void {
    this.open.delete(activity);
  }

  async clear(activity: Activity): Promise<void> {
    if (!this.open.delete(activity)) return;
    await this.job.log('info', `${describe(activity)} has recovered.`);
    await this.show(activity.lane);
  }

  forget(activity: Activity): Promise<void> {
    return this.open.delete(activity) ? this.show(activity.lane) : Promise.resolve();
  }

  show(lane?: Lane): Promise<void> {
    return this.inOrder(async () => {
      const { db, run } = this.job;
      // The newest speaks for the rest: a failed rebuild explains more than the delivery that failed before it.
      const troubles = [...this.open].filter(([{ aside }]) => !aside).reverse();
      const worst = troubles[0]?.[1].error;
      const status = run.request === 'pause' ? 'paused' : worst ? 'degraded' : 'running';
      await reportStatus(db, run, { status, error: worst ? toReport(worst) : undefined });
      if (!lane) return;
      const own = troubles.find(([activity]) => activity.lane === lane)?.[1].error;
      await updateTargets(
        db,
        lane,
        own
          ? { status: isFinal(own) ? 'halted' : 'degraded', error: toReport(own) }
          : { status: 'running', error: null },
      );
    });
  }
}

function describe({ name, lane }: Activity): string {
  return lane ? `${name} of ${describeLane(lane)}` : name;
}

/** Lets through what is no fault of one lane: the run is being stopped, or the app's database is away. */
export function rethrowUnlessOwn(job: Job, error: unknown): void {
  job.brake.stopping.throwIfAborted();
  if (job.run.mode === 'live' && toReport(error).code === SOURCE_REPLACED) throw new Interruption('restart');
  if (error instanceof Interruption || isStoreOutage(error)) throw error;
  if (!(error instanceof IndexloomError)) job.host.warn(`Run ${job.run.id} met an unexpected error`, error);
}
