import { inArray } from 'drizzle-orm';
import { sumBy, uniqBy } from 'es-toolkit';
import { Gauge, Registry } from 'prom-client';
import { HEALTHS } from '@/lib/model/monitoring/health';
import { comparedAt } from '@/lib/model/monitoring/patrol-checks';
import { readLeftoverSlots } from '@/lib/store/generations/streams';
import { readHealthFacts } from '@/lib/store/monitoring/health-facts';
import { runSummaries } from '@/lib/store/monitoring/run-summaries';
import { readWorkers } from '@/lib/store/runs/workers';
import { runs } from '@/lib/store/schema/runs';
import { requireRole, type Context } from '../context';
import { statusOf } from './pipeline-status';

const OUTCOMES = ['read', 'written', 'skipped', 'mended', 'rejected', 'deleted', 'missing', 'stale', 'extra'] as const;

type Reading = [labels: Record<string, string>, value: number | null | undefined];

/** Read from the app's database at each scrape, so every web process gives the same answer for all workers. */
export async function renderMetrics(context: Context): Promise<string> {
  requireRole(context, 'viewer');
  const { db } = context.store;
  const facts = await readHealthFacts(db);
  const statuses = facts.map((pipeline) => ({ ...statusOf(context, pipeline), facts: pipeline }));
  const workers = (await readWorkers(db)).filter((worker) => worker.alive && !worker.foreground);
  const runIds = facts.flatMap((pipeline) => pipeline.runs.map((run) => run.id));
  const summaries = await runSummaries(db, inArray(runs.id, runIds), runIds.length);
  const lastRuns = uniqBy(summaries, (run) => `${run.pipelineId} ${run.mode}`);

  const registry = new Registry();
  function gauge(name: string, help: string, readings: Reading[]): void {
    const labelNames = Object.keys(readings[0]?.[0] ?? { pipeline: '' });
    const metric = new Gauge({ name: `indexloom_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of readings) if (typeof value === 'number') metric.set(labels, value);
  }
  function ofPipelines(name: string, help: string, read: (status: (typeof statuses)[number]) => Reading[1]): void {
    gauge(
      name,
      help,
      statuses.map((status) => [{ pipeline: status.name }, read(status)]),
    );
  }

  gauge('workers', 'Living workers that take runs from the queue.', [[{}, workers.length]]);
  gauge('leftover_slots', 'Replication slots that no pipeline reads, and that have yet to be dropped.', [
    [{}, (await readLeftoverSlots(db)).length],
  ]);
  gauge('runs_queued', 'Runs that wait for a worker.', [
    [{}, summaries.filter((run) => run.status === 'queued').length],
  ]);
  gauge(
    'pipeline_health',
    "1 for the pipeline's present health, and 0 for the others.",
    statuses.flatMap(({ name, health }) =>
      HEALTHS.map((is): Reading => [{ pipeline: name, health: is }, +(is === health)]),
    ),
  );
  gauge(
    'run_documents',
    'Documents of the newest run of each mode.',
    lastRuns.flatMap(({ pipelineName: pipeline, mode, counts }) =>
      OUTCOMES.map((outcome): Reading => [{ pipeline, mode, outcome }, counts[outcome]]),
    ),
  );
  ofPipelines('rejections', 'Rejected documents that have not been written since.', (status) => status.rejections);
  ofPipelines('fresh_timestamp_seconds', 'Up to when the indexes are known to hold the changes.', ({ freshAt }) =>
    freshAt ? new Date(freshAt).getTime() / 1000 : null,
  );
  ofPipelines(
    'lag_seconds',
    'The age of the oldest undelivered change.',
    ({ live }) => live?.lagMs && live.lagMs / 1000,
  );
  ofPipelines(
    'compared_timestamp_seconds',
    'When the last comparison of every document began.',
    ({ facts }) => Number(comparedAt(facts)) / 1000 || null,
  );
  ofPipelines('compared_differed', 'Documents that differed in that comparison.', ({ facts }) =>
    sumBy(facts.indexes, ({ comparison }) => comparison?.differed ?? 0),
  );
  ofPipelines('settings_drifted', 'Settings that have been changed in an engine.', ({ facts }) =>
    sumBy(facts.indexes, ({ settingsDrift }) => settingsDrift.length),
  );
  ofPipelines('backlog_keys', 'Pending keys.', ({ live }) => live?.backlog);
  ofPipelines('retained_wal_bytes', 'WAL that the source keeps for the slot.', ({ live }) => live?.retainedWalBytes);
  return registry.metrics();
}
