import { maxBy, minBy } from 'es-toolkit';
import type { RunMode, RunStatus } from '../runs/run';
import { liveRun, type HealthFacts, type IndexFacts, type RunFacts } from './health';

/** The statuses of a batch run that got to its end. */
export const COMPLETED_STATUSES: RunStatus[] = ['succeeded', 'rejections', 'drift', 'held'];

/** For each mode, the modes whose later success makes its failure history. */
const MADE_GOOD_BY: Record<RunMode, RunMode[]> = {
  full: ['full', 'live', 'release'],
  release: ['release', 'full', 'incremental', 'live'],
  live: ['live', 'full'],
  incremental: ['incremental', 'repair', 'full', 'live'],
  verify: ['verify', 'repair', 'full', 'live'],
  repair: ['repair', 'verify', 'full', 'live'],
};

/** The newest failed run that no later run has made good. */
export function standingFailure(facts: HealthFacts): RunFacts | undefined {
  const standing = facts.runs.filter((run) => {
    if (run.status !== 'failed') return false;
    // That repair made its findings pending, so it is done once live sync has delivered them.
    if (run.error?.code === 'live_not_delivering' && Number(liveRun(facts)?.deliveredUpTo) > endOf(run)) return false;
    const failed = run.targets.filter((target) => target.status !== 'succeeded');
    return !isMadeGood(run, failed, successors(facts, run, MADE_GOOD_BY[run.mode]));
  });
  return maxBy(standing, endOf);
}

/** The newest verify run whose findings nothing has rewritten, or looked at again, since. */
export function standingDrift(facts: HealthFacts): RunFacts | undefined {
  const standing = facts.runs.filter((run) => {
    if (run.status !== 'drift') return false;
    const isRenewed = ({ currentAt, comparison }: IndexFacts): boolean =>
      Number(currentAt) > endOf(run) || Date.parse(comparison?.at ?? '') > endOf(run);
    const renewedSince = (entry: string): boolean =>
      facts.indexes.every((index) => !index.entryNames.includes(entry) || isRenewed(index));
    const drifted = run.targets.filter((target) => target.drifted > 0 && !renewedSince(target.entry));
    return drifted.length > 0 && !isMadeGood(run, drifted, successors(facts, run, ['verify', 'repair']));
  });
  return maxBy(standing, endOf);
}

/** The moment up to which the index is known to hold the source's changes. */
export function freshAt(facts: HealthFacts): Date | null {
  if (facts.indexes.length === 0) return null;
  const moments = facts.runs
    .filter((run) => didItsJob(facts, run) && isWhole(run) && readsEverything(run))
    .flatMap((run) => run.deliveredUpTo ?? run.startedAt ?? []);
  // An index that was promoted or rolled back had a pass first.
  const passed = Math.min(...facts.indexes.map(({ passedAt }) => Number(passedAt)));
  const reached = maxBy([...moments, ...(passed > 0 && !liveRun(facts) ? [new Date(passed)] : [])], Number);
  // What neither the log nor a cursor shows is as old as the last pass, or as the last comparison by a repair.
  const unseen = facts.indexes.flatMap(({ unfollowed, passedAt, createdAt, comparison, passOwedSince }) => [
    ...(unfollowed.length > 0
      ? [new Date(Math.max(Number(passedAt ?? createdAt), Date.parse(comparison?.at ?? '') || 0))]
      : []),
    ...(passOwedSince ? [passOwedSince] : []),
  ]);
  return reached ? minBy([reached, ...unseen], Number)! : null;
}

/** Live sync has done its job once it has loaded the indexes, even while it is paused or rebuilding them. */
function didItsJob({ indexes }: HealthFacts, { id, mode, status }: RunFacts): boolean {
  if (mode === 'live') return indexes.length > 0 && indexes.every((index) => index.runId >= id);
  return COMPLETED_STATUSES.includes(status);
}

/** Whether a run that did its job left the indexes that serve as fresh as its start. */
function readsEverything({ mode, status }: RunFacts): boolean {
  return status !== 'drift' && mode !== 'release' && !(mode === 'full' && status === 'held');
}

function isWhole({ options }: RunFacts): boolean {
  return options.index === undefined && !options.rejectedOnly;
}

/** Live sync that began before a run says nothing of it, and a retry of rejections speaks only of another retry. */
function successors(facts: HealthFacts, run: RunFacts, modes: RunMode[]): RunFacts[] {
  return facts.runs.filter(
    (other) =>
      modes.includes(other.mode) &&
      didItsJob(facts, other) &&
      (other.mode === 'live' ? other.id > run.id : endOf(other) > endOf(run)) &&
      // A release run makes good a load that failed only by moving on from its version.
      !(run.mode === 'full' && other.mode === 'release' && other.version === run.version) &&
      (!other.options.rejectedOnly || run.options.rejectedOnly),
  );
}

/** A run for one index makes good that index alone. */
function isMadeGood(run: RunFacts, troubled: RunFacts['targets'], later: RunFacts[]): boolean {
  if (later.some(({ options: { index } }) => index === undefined || index === run.options.index)) return true;
  const covered = new Set(later.flatMap((other) => other.targets.map((target) => target.entry)));
  return troubled.length > 0 && troubled.every((target) => covered.has(target.entry));
}

function endOf(run: RunFacts): number {
  return run.finishedAt?.getTime() ?? Infinity;
}
