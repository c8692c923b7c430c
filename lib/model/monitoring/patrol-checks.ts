// What health says of the comparisons that prove an index right.
import { maxBy, sumBy, uniqBy } from 'es-toolkit';
import { patrolMs } from '../definition/pipeline';
import { countOf, formatDuration } from '../format';
import { liveRun, type HealthFacts, type IndexFacts, type Judgement } from './health';
import { COMPARING } from './run-modes';
import { COMPLETED_STATUSES, standingDrift } from './standing-outcomes';

const HOUR_MS = 3_600_000;
/** A walk rests between its steps, but never for this long. */
const WALK_LIFE_MS = 10 * 60_000;

export function isWalking(facts: HealthFacts, { progress }: IndexFacts): boolean {
  return (
    progress !== null &&
    liveRun(facts)?.status !== 'paused' &&
    liveRun(facts) !== undefined &&
    facts.now.getTime() - Date.parse(progress.at) < WALK_LIFE_MS
  );
}

/** When the index that has gone longest without a whole comparison had its last. Null unless every index has had one. */
export function comparedAt({ indexes }: HealthFacts): Date | null {
  const moments = indexes.map(({ comparison }) => (comparison ? Date.parse(comparison.at) : NaN));
  return moments.length === 0 || moments.some(Number.isNaN) ? null : new Date(Math.min(...moments));
}

export function driftCheck(facts: HealthFacts): Judgement | undefined {
  const { indexes } = facts;
  const drifted = standingDrift(facts);
  if (drifted) {
    const count = sumBy(drifted.targets, (target) => target.drifted);
    const message = `Verify #${drifted.id} found ${countOf(count, 'document that differs', 'documents that differ')} from the source.`;
    return { status: 'warning', message, fix: { action: 'open', runId: drifted.id } };
  }
  if (indexes.length === 0) return undefined;

  const fix = { action: 'run', mode: 'verify' } as const;
  const overdue = indexes.find((index) => isOverdue(facts, index));
  if (overdue) {
    const message = `The patrol has not compared ${overdue.name} with the source for ${formatDuration(uncomparedMs(facts, overdue))}.`;
    return { status: 'warning', message, fix };
  }
  const at = comparedAt(facts);
  if (at) {
    const differed = sumBy(indexes, ({ comparison }) => comparison!.differed);
    const outcome =
      differed === 0 ? 'none differed' : `${countOf(differed, 'differed and was', 'differed and were')} mended`;
    return { status: 'ok', message: `Every document was compared with the source; ${outcome}.`, at: at.toISOString() };
  }

  const runs = facts.runs.filter(
    (run) => COMPARING.includes(run.mode) && COMPLETED_STATUSES.includes(run.status) && !run.options.rejectedOnly,
  );
  const last = maxBy(runs, ({ finishedAt }) => Number(finishedAt));
  if (!last) return { status: 'unknown', message: 'The index has not been compared with the source.', fix };
  if (indexes.some(({ currentAt }) => Number(currentAt) > Number(last.finishedAt)))
    return { status: 'unknown', message: 'Rebuilt since the last comparison.', fix };
  return { status: 'ok', message: 'The last comparison left no drift.', at: last.finishedAt?.toISOString() };
}

function uncomparedMs({ now }: HealthFacts, { comparison, currentAt }: IndexFacts): number {
  return now.getTime() - Math.max(comparison ? Date.parse(comparison.at) : 0, Number(currentAt));
}

/** Only of an index that the patrol has counted, since one that keeps no documents is never read back. */
function isOverdue(facts: HealthFacts, index: IndexFacts): boolean {
  const [everyMs, live] = [patrolMs(facts.definition), liveRun(facts)];
  if (!live || everyMs === 0 || !index.countedAt || isWalking(facts, index)) return false;
  return Math.min(uncomparedMs(facts, index), facts.now.getTime() - Number(live.startedAt)) > 2 * everyMs + HOUR_MS;
}

export function settingsCheck({ indexes }: HealthFacts): Judgement | undefined {
  const index = indexes.find(({ settingsDrift }) => settingsDrift.length > 0);
  if (!index) return undefined;
  const [first, ...others] = index.settingsDrift.map(({ path }) => path);
  const what = others.length > 0 ? `${first} and ${countOf(others.length, 'other')}` : first;
  return {
    status: 'warning',
    message: `${what} of ${index.name} ${others.length > 0 ? 'have' : 'has'} been changed in the engine.`,
    remedy: 'A repair sets it back. To keep the change, put it in the mapping.',
    fix: { action: 'run', mode: 'repair' },
    at: index.countedAt?.toISOString(),
  };
}

export function patrolCheck({ indexes, definition }: HealthFacts): Judgement | undefined {
  const partly = indexes.filter(({ unfollowed }) => unfollowed.length > 0);
  const [first, ...others] = uniqBy(
    partly.flatMap(({ unfollowed }) => unfollowed),
    ({ reason }) => reason,
  );
  if (!first) return undefined;
  const { remedy, sql } = first;
  const message =
    others.length > 0 ? `${first.reason} The same goes for ${countOf(others.length, 'other part')}.` : first.reason;
  const at = new Date(
    Math.min(...partly.map(({ passedAt, createdAt }) => Number(passedAt ?? createdAt))),
  ).toISOString();
  if (patrolMs(definition) > 0) return { status: 'ok', message, remedy, sql, at };
  return { status: 'warning', message: `The patrol is off. ${message}`, remedy: 'Remove patrolSeconds: 0.', at };
}
