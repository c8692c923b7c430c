import { eq } from 'drizzle-orm';
import { isEqual, omit, sortBy } from 'es-toolkit';
import { hasRole } from '@/lib/model/access';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import type { RunDetail, RunFilter } from '@/lib/model/api/runs';
import { keyParts } from '@/lib/model/documents/document';
import { IndexloomError, type ErrorReport } from '@/lib/model/errors';
import { liveMeasures } from '@/lib/model/monitoring/live-checks';
import { withoutRowData } from '@/lib/model/monitoring/run-error';
import type { DriftKind } from '@/lib/model/runs/run';
import { findStream } from '@/lib/store/generations/streams';
import {
  readEvents,
  readFindings,
  readLastSamples,
  readPhases,
  readPhaseTimes,
  type Finding,
  type RunEvent,
  type Sample,
} from '@/lib/store/monitoring/run-history';
import { runsMatching, runSummaries, type RunSummary } from '@/lib/store/monitoring/run-summaries';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { getRun as getStoredRun, whyNotResumable } from '@/lib/store/runs/control';
import { readTargets } from '@/lib/store/runs/progress';
import { runs } from '@/lib/store/schema/runs';
import { requireRole, type Context } from '../context';

export async function listRuns(context: Context, query: RunFilter & PageQuery): Promise<Page<RunSummary>> {
  requireRole(context, 'viewer');
  const rows = await runSummaries(context.store.db, runsMatching(query, query.cursor), query.limit + 1);
  return toPage(
    rows.map((run) => visibleTo(context, run)),
    query.limit,
    (run) => run.id,
  );
}

type Details = Omit<RunDetail, keyof RunSummary | 'phases'> & { phases: Awaited<ReturnType<typeof readPhases>> };

export async function getRun(context: Context, id: number): Promise<RunSummary & Details> {
  requireRole(context, 'viewer');
  const { db } = context.store;
  const run = await viewRun(context, id);
  const samples = run.finishedAt ? [] : await readLastSamples(db, id);
  const targets = sortBy(await readTargets(db, id), ['entry', 'destination']);
  const newest = await loadVersion(db, run.pipelineId);
  const own = newest.version === run.version ? newest : await loadVersion(db, run.pipelineId, run.version);
  const isLive = run.mode === 'live' && !run.finishedAt;
  return {
    ...run,
    newestVersion: newest.version,
    outdated: !isEqual(omit(own.definition, ['name']), omit(newest.definition, ['name'])),
    resumable: (await whyNotResumable(db, run)) === undefined,
    documentsPerSecond: run.unattended ? null : rateOf(samples),
    live: isLive
      ? liveMeasures({ sample: samples[0], slot: await findStream(db, run.pipelineId), now: new Date() }, run)
      : null,
    phases: await readPhases(db, id),
    phaseMs: await readPhaseTimes(db, id),
    targets: targets.map((target) => visibleTo(context, target)),
  };
}

function rateOf(newestFirst: Sample[]): number | null {
  const [newest, oldest] = [newestFirst[0], newestFirst.at(-1)];
  if (!newest || !oldest || newest.at <= oldest.at) return null;
  return (Math.max(0, newest.documents - oldest.documents) * 1000) / (newest.at.getTime() - oldest.at.getTime());
}

export async function listRunEvents(context: Context, runId: number, query: PageQuery): Promise<Page<RunEvent>> {
  requireRole(context, 'viewer');
  await getStoredRun(context.store.db, runId);
  const events = (await readEvents(context.store.db, runId, query)).map((event) => ({
    ...event,
    message: (hasRole(context.actor, 'editor') && event.detail) || event.message,
    detail: null,
  }));
  return toPage(events, query.limit, (event) => event.id);
}

export async function listDrift(
  context: Context,
  runId: number,
  query: PageQuery & { kind?: DriftKind },
): Promise<Page<Omit<Finding, 'key'> & { key: string[] | null }>> {
  requireRole(context, 'editor');
  await getStoredRun(context.store.db, runId);
  const findings = await readFindings(context.store.db, runId, query);
  const rows = findings.map((finding) => ({ ...finding, key: finding.key ? keyParts(finding.key) : null }));
  return toPage(rows, query.limit, (finding) => finding.id);
}

/** A run or one of its targets, with its error as this actor may see it. */
export function visibleTo<Failing extends { error: ErrorReport | null }>({ actor }: Context, item: Failing): Failing {
  return item.error && !hasRole(actor, 'editor') ? { ...item, error: withoutRowData(item.error) } : item;
}

export async function viewRun(context: Context, id: number): Promise<RunSummary> {
  const [run] = await runSummaries(context.store.db, eq(runs.id, id), 1);
  if (!run) throw new IndexloomError('not_found', `There is no run ${id}. It may have passed out of the history.`);
  return visibleTo(context, run);
}
