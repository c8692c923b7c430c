import { partition, uniqBy } from 'es-toolkit';
import type { Problem } from '../errors';
import { countOf } from '../format';
import { liveRun, type Check, type Fix, type HealthFacts, type Judgement } from './health';
import { liveChecks } from './live-checks';
import { driftCheck, patrolCheck, settingsCheck } from './patrol-checks';
import { isKeptBack, releaseCheck, searchCheck } from './release-checks';
import { COMPARING, MODES, runTitle } from './run-modes';
import { scheduleObstacle } from './schedule-obstacle';
import { freshAt, standingFailure } from './standing-outcomes';

const OVERDUE_MS = 2 * 60_000;
/** The warnings under which a document may differ from what its mapping means. */
const WRONG_DOCUMENTS = ['join_not_unique', 'variants_missing'];
const MAX_WARNINGS = 10;

export const START_A_WORKER = 'Start one with "indexloom worker". It takes up waiting and interrupted runs by itself.';

/** Every check that applies to a pipeline. The order counts: an alert tells of the first one that fails. */
export function healthChecks(facts: HealthFacts): Check[] {
  const judged: Record<Check['name'], Judgement | Judgement[] | undefined> = {
    release: releaseCheck(facts),
    search: searchCheck(facts),
    index: indexCheck(facts),
    runs: runsCheck(facts),
    worker: workerCheck(facts),
    ...liveChecks(facts),
    mapping: mappingCheck(facts),
    rejections: rejectionsCheck(facts),
    drift: driftCheck(facts),
    settings: settingsCheck(facts),
    patrol: patrolCheck(facts),
    schedules: schedulesCheck(facts),
    source: sourceChecks(facts),
  };
  return Object.entries(judged).flatMap(([name, judgements = []]) =>
    [judgements].flat().map((judgement) => ({ name: name as Check['name'], ...judgement })),
  );
}

function isLoading({ runs }: HealthFacts): boolean {
  return runs.some((run) => !run.finishedAt && run.phase !== 'following' && !COMPARING.includes(run.mode));
}

function indexCheck(facts: HealthFacts): Judgement {
  const { indexes } = facts;
  const owed = indexes.filter((index) => index.rebuildReason !== null);
  if (owed[0]) {
    const others = owed.length > 1 ? ` (and ${countOf(owed.length - 1, 'other')})` : '';
    const message = `${owed[0].name}${others} needs a rebuild: ${owed[0].rebuildReason}`;
    if (isLoading(facts) || liveRun(facts)?.status === 'running') {
      return { status: 'warning', message, remedy: 'A run is seeing to it.' };
    }
    const index = owed.length === 1 ? owed[0].entryNames[0] : undefined;
    return { status: 'failing', message, fix: { action: 'rebuild', index } };
  }
  const behind = indexes.find((index) => index.passReason !== null);
  if (behind) {
    const message = `${behind.name} may be out of date: ${behind.passReason}`;
    if (liveRun(facts) || isLoading(facts))
      return { status: 'warning', message, remedy: 'It is being compared with the source.' };
    return { status: 'warning', message, fix: { action: 'run', mode: 'incremental' } };
  }
  if (indexes.length > 0) {
    const at = (liveRun(facts) && facts.sample?.at) || freshAt(facts);
    return { status: 'ok', message: `${countOf(indexes.length, 'index', 'indexes')} loaded.`, at: at?.toISOString() };
  }
  if (isLoading(facts)) return { status: 'unknown', message: 'The first load has not finished yet.' };
  return { status: 'unknown', message: 'Nothing has been loaded yet.', fix: { action: 'run', mode: 'full' } };
}

function runsCheck(facts: HealthFacts): Judgement | undefined {
  const failed = standingFailure(facts);
  if (!failed) {
    const anyEnded = facts.runs.some((run) => run.finishedAt);
    return anyEnded ? { status: 'ok', message: 'No failure is outstanding.' } : undefined;
  }
  const { message = 'No reason was recorded.', remedy, sql } = failed.error ?? {};
  const fix: Fix = { action: 'open', runId: failed.id };
  return { status: 'failing', message: `${runTitle(failed)} #${failed.id} failed. ${message}`, remedy, sql, fix };
}

function workerCheck(facts: HealthFacts): Judgement | undefined {
  const live = liveRun(facts);
  if (live?.unattended) {
    const message = 'No worker holds live sync, so changes wait in the source, which keeps their WAL.';
    return { status: 'failing', message, remedy: START_A_WORKER };
  }
  const waiting = facts.runs.find((run) => run.unattended);
  if (waiting) {
    const message = `${runTitle(waiting)} #${waiting.id} is waiting, and no worker is working on it.`;
    return { status: 'warning', message, remedy: START_A_WORKER };
  }
  if (live?.status === 'queued' && facts.indexes.length > 0) {
    return { status: 'warning', message: 'Live sync is waiting for a worker to take it.' };
  }
  return live && live.status !== 'queued' ? { status: 'ok', message: 'A worker holds live sync.' } : undefined;
}

function mappingCheck(facts: HealthFacts): Judgement | undefined {
  const { indexes, outdatedEntries, version } = facts;
  if (indexes.length === 0) return undefined;
  if (outdatedEntries.length === 0) return { status: 'ok', message: `The documents match version ${version}.` };
  if (isKeptBack(facts)) return undefined;
  const others = outdatedEntries.length > 1 ? ` and ${countOf(outdatedEntries.length - 1, 'other')}` : '';
  const message = `Version ${version} is not yet in the index for ${outdatedEntries[0]}${others}.`;
  const live = liveRun(facts);
  if (facts.runs.some((run) => !run.finishedAt && run.version === version && !COMPARING.includes(run.mode))) {
    return { status: 'unknown', message, remedy: 'A run is applying it.' };
  }
  const fix: Fix = live ? { action: 'apply', runId: live.id } : { action: 'run', mode: 'release' };
  return { status: 'warning', message, fix };
}

function rejectionsCheck({ rejections, indexes }: HealthFacts): Judgement | undefined {
  if (rejections === 0) return indexes[0] && { status: 'ok', message: 'No document is rejected.' };
  const message = `${countOf(rejections, 'document was', 'documents were')} rejected, so search lacks or misstates ${rejections === 1 ? 'it' : 'them'}.`;
  return { status: 'warning', message, fix: { action: 'rejections' } };
}

/** What the last run found in checking the mapping against the source. Most are advice, and no problem. */
function sourceChecks(facts: HealthFacts): Judgement[] {
  const isSerious = ({ code }: Problem): boolean => WRONG_DOCUMENTS.includes(code);
  const warnings = uniqBy(
    facts.indexes.flatMap((index) => index.warnings),
    ({ message }) => message,
  );
  return partition(warnings, isSerious)
    .flat()
    .slice(0, MAX_WARNINGS)
    .map((warning) => ({
      status: isSerious(warning) ? 'warning' : 'unknown',
      message: warning.message.replace(/(?<!\.)$/, '.'),
      remedy: warning.remedy,
      sql: warning.sql,
    }));
}

function schedulesCheck(facts: HealthFacts): Judgement | undefined {
  const { schedules, definition, now } = facts;
  const overdue = schedules.find((schedule) => now.getTime() - schedule.nextAt.getTime() > OVERDUE_MS);
  if (overdue) {
    const message = `The schedule for ${MODES[overdue.mode].label} is overdue, because no worker has fired it.`;
    return { status: 'warning', message, remedy: START_A_WORKER };
  }
  const setting = { definition, live: liveRun(facts) !== undefined };
  const [obstacle] = schedules.flatMap(({ mode }) => scheduleObstacle(mode, setting) ?? []);
  if (obstacle) return { status: 'warning', message: obstacle.message, remedy: obstacle.remedy };
  return schedules[0] && { status: 'ok', message: `${countOf(schedules.length, 'schedule')} on time.` };
}
