import { maxBy } from 'es-toolkit';
import type { LiveMeasures } from '../api/runs';
import { countOf, formatBytes, formatDuration } from '../format';
import { DEFAULT_THRESHOLDS } from './alert';
import { liveRun, type HealthFacts, type Judgement, type RunFacts } from './health';

export const MEGABYTE = 1024 * 1024;

/** Samples come every few seconds, so one older than this means that nobody is measuring. */
const SAMPLE_LIFE_MS = 60_000;

type Measured = Pick<HealthFacts, 'sample' | 'slot' | 'now'>;

/** The newest measures of live sync. Once sampling stops, lag goes on growing with the clock. */
export function liveMeasures(facts: Measured, run?: Pick<RunFacts, 'unattended'>): LiveMeasures {
  const retainedWalBytes = retainedWal(facts)?.bytes ?? null;
  if (!facts.sample) return { lagMs: null, backlog: null, retainedWalBytes };
  const { at, lagMs, backlog } = facts.sample;
  const silentMs = facts.now.getTime() - at.getTime();
  const hasStopped = run?.unattended || silentMs > SAMPLE_LIFE_MS;
  return { lagMs: hasStopped ? (lagMs ?? 0) + silentMs : lagMs, backlog, retainedWalBytes };
}

/** By the run or by the watch on the slots, whichever looked last. */
function retainedWal({ sample, slot }: Measured): { bytes: number; at: Date } | undefined {
  const looks = [
    { bytes: sample?.retainedWalBytes, at: sample?.at },
    { bytes: slot?.retainedBytes, at: slot?.measuredAt },
  ].flatMap(({ bytes, at }) => (typeof bytes === 'number' && at ? { bytes, at } : []));
  return maxBy(looks, ({ at }) => at.getTime());
}

export function liveChecks(facts: HealthFacts): Record<'delivery' | 'lag' | 'wal', Judgement | undefined> {
  const [live, wal] = [liveRun(facts), retainedWal(facts)];
  const { lagMs } = liveMeasures(facts, live);
  /** Good news is worth nothing once it is old. */
  const observed = (check: Judgement | undefined, at: Date | undefined): Judgement | undefined => {
    const isRecent = at && facts.now.getTime() - at.getTime() <= SAMPLE_LIFE_MS;
    return (
      check && { ...check, at: at?.toISOString(), ...(check.status === 'ok' && !isRecent && { status: 'unknown' }) }
    );
  };
  const lag = lagMs === null || facts.indexes.length === 0 ? undefined : lagCheck(lagMs, DEFAULT_THRESHOLDS.lagSeconds);
  return {
    delivery: live ? observed(deliveryCheck(live), facts.sample?.at) : undeliveredCheck(facts),
    lag:
      live && observed(live.unattended && lag?.status === 'ok' ? { ...lag, status: 'unknown' } : lag, facts.sample?.at),
    wal: wal && observed(walCheck(wal.bytes, DEFAULT_THRESHOLDS.walMegabytes), wal.at),
  };
}

function undeliveredCheck({ undelivered }: HealthFacts): Judgement | undefined {
  if (undelivered === 0) return undefined;
  const message = `${countOf(undelivered, 'changed document has', 'changed documents have')} not been delivered, and no run is seeing to that.`;
  return { status: 'warning', message, fix: { action: 'run', mode: 'repair' } };
}

function deliveryCheck(live: RunFacts): Judgement | undefined {
  const troubled = live.targets.find((target) => ['degraded', 'halted', 'failed'].includes(target.status));
  if (live.status === 'paused') {
    const message = 'Delivery is paused. Changes are still captured, and wait in the backlog.';
    return { status: 'warning', message, fix: { action: 'resume', runId: live.id } };
  }
  if (live.status === 'degraded' || troubled) {
    const { message = '', remedy, sql } = live.error ?? troubled?.error ?? {};
    const fix = { action: 'open', runId: live.id } as const;
    return { status: 'failing', message: `Changes are not reaching every index. ${message}`.trim(), remedy, sql, fix };
  }
  if (live.unattended || live.status === 'queued' || live.phase !== 'following') return undefined;
  return { status: 'ok', message: 'Changes are being delivered.' };
}

export function lagCheck(lagMs: number, limitSeconds: number): Judgement {
  const message = `The index is ${formatDuration(lagMs)} behind the source.`;
  if (lagMs <= limitSeconds * 1000) return { status: 'ok', message: lagMs === 0 ? 'No change is waiting.' : message };
  const remedy =
    'A large change drains by itself. If the backlog keeps growing, the engine is too slow for the writes.';
  return { status: 'warning', message, remedy };
}

export function walCheck(bytes: number, limitMegabytes: number): Judgement {
  const message = `The source retains ${formatBytes(bytes)} of WAL for this pipeline.`;
  if (bytes <= limitMegabytes * MEGABYTE) return { status: 'ok', message };
  const remedy =
    'A long open transaction, or a stopped worker, holds the slot back. Stopping live sync releases it, and so does going unread past maxRetainedWalMb.';
  const sql = 'SELECT pid, xact_start, state FROM pg_stat_activity WHERE backend_xid IS NOT NULL ORDER BY xact_start;';
  return { status: 'warning', message, remedy, sql };
}
