import { maxBy } from 'es-toolkit';
import type { RunMode } from '../run';
import { liveRun, type HealthFacts, type RunFacts } from './health';

/** For each mode, the modes whose later success makes its bad outcome history. */
const SETTLED_BY: Record<RunMode, RunMode[]> = {
  full: ['full', 'live'],
  live: ['live', 'full'],
  incremental: ['incremental', 'repair', 'full', 'live'],
  verify: ['verify', 'repair', 'full', 'live'],
  repair: ['repair', 'verify', 'full', 'live'],
};

/** The newest failed run that no later run has made good. */
export function standingFailure({ runs }: HealthFacts): RunFacts | undefined {
  const standing = runs.filter((run) => {
    if (run.status !== 'failed') return false;
    const failed = run.targets.filter((target) => target.status !== 'succeeded');
    const later = runs.filter((other) => SETTLED_BY[run.mode].includes(other.mode) && didItsJob(other));
    return !isSettled(run, failed, later);
  });
  return newest(standing);
}

/** The newest verify run whose findings nothing has rewritten, or looked at again, since. */
export function standingDrift({ runs }: HealthFacts): RunFacts | undefined {
  const standing = runs.filter((run) => {
    if (run.status !== 'drift') return false;
    const drifted = run.targets.filter((target) => target.drifted > 0);
    // Live sync that began before the finding has not seen what was done to the index behind its back.
    const later = runs.filter(
      (other) => other.mode !== 'incremental' && didItsJob(other) && (other.mode !== 'live' || other.id > run.id),
    );
    return !isSettled(run, drifted, later);
  });
  return newest(standing);
}

/** The moment up to which the index is known to hold the source's changes. */
export function freshAt(facts: HealthFacts): Date | null {
  const { sample, runs } = facts;
  const live = liveRun(facts);
  if (facts.indexes.length === 0) return null;
  if (live?.phase === 'following' && typeof sample?.lagMs === 'number') {
    return new Date(sample.at.getTime() - sample.lagMs);
  }
  const moments = runs
    .filter((run) => run.finishedAt && didItsJob(run) && run.status !== 'drift' && isWhole(run))
    .flatMap((run) => (run.mode === 'live' ? run.finishedAt : run.startedAt) ?? []);
  return maxBy(moments, (moment) => moment.getTime()) ?? null;
}

function didItsJob({ mode, status, phase }: RunFacts): boolean {
  if (mode === 'live') return phase === 'following' && (status === 'running' || status === 'stopped');
  return status === 'succeeded' || status === 'rejections' || status === 'drift';
}

function isWhole({ options }: RunFacts): boolean {
  return options.index === undefined && !options.rejectedOnly;
}

/** A run for one index settles that index alone, and a retry of rejections settles only another retry. */
function isSettled(run: RunFacts, troubled: RunFacts['targets'], candidates: RunFacts[]): boolean {
  const later = candidates.filter(
    (other) => endOf(other) > endOf(run) && (!other.options.rejectedOnly || run.options.rejectedOnly),
  );
  if (later.some((other) => other.options.index === undefined || other.options.index === run.options.index))
    return true;
  const covered = new Set(later.flatMap((other) => other.targets.map((target) => target.entry)));
  return troubled.length > 0 && troubled.every((target) => covered.has(target.entry));
}

function endOf(run: RunFacts): number {
  return run.finishedAt?.getTime() ?? Infinity;
}

function newest(runs: RunFacts[]): RunFacts | undefined {
  return maxBy(runs, endOf);
}
