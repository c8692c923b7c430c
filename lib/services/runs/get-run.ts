import { isEqual, omit, sortBy } from 'es-toolkit';
import type { RunDetail } from '@/lib/model/api/runs';
import { liveMeasures } from '@/lib/model/monitoring/live-checks';
import { readLastSamples, readPhases, type Sample } from '@/lib/store/monitoring/run-history';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import { loadVersion } from '@/lib/store/pipelines';
import { whyNotResumable } from '@/lib/store/run-control';
import { readTargets } from '@/lib/store/run-progress';
import { findStream } from '@/lib/store/streams';
import { requireRole, type Context } from '../context';
import { viewRun, visibleTo } from './view-run';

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
      ? liveMeasures({ sample: samples[0], slot: await findStream(db, run.pipelineId), now: new Date() })
      : null,
    phases: await readPhases(db, id),
    targets: targets.map((target) => visibleTo(context, target)),
  };
}

function rateOf(newestFirst: Sample[]): number | null {
  const [newest, oldest] = [newestFirst[0], newestFirst.at(-1)];
  if (!newest || !oldest || newest.at <= oldest.at) return null;
  return (Math.max(0, newest.documents - oldest.documents) * 1000) / (newest.at.getTime() - oldest.at.getTime());
}
