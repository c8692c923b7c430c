import type { z } from 'zod';
import { hasRole } from '@/lib/model/access';
import type * as api from '@/lib/model/api/monitoring';
import { engineOf } from '@/lib/model/engines/engine-of';
import { liveRun, overallHealth } from '@/lib/model/monitoring/health';
import { healthChecks } from '@/lib/model/monitoring/health-checks';
import { liveMeasures } from '@/lib/model/monitoring/live-checks';
import { isWalking } from '@/lib/model/monitoring/patrol-checks';
import { factsWithoutRowData } from '@/lib/model/monitoring/run-error';
import { freshAt } from '@/lib/model/monitoring/standing-outcomes';
import { listConnections } from '@/lib/store/connections/connections';
import { readHealthFacts, type PipelineFacts } from '@/lib/store/monitoring/health-facts';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { requireRole, type Context } from '../context';

type DetailedStatus = z.input<typeof api.getPipelineStatus.response>;
export type Status = Omit<DetailedStatus, 'indexes'>;

export async function listPipelines(context: Context): Promise<Status[]> {
  requireRole(context, 'viewer');
  return (await readHealthFacts(context.store.db)).map((facts) => statusOf(context, facts));
}

export async function getPipelineStatus(context: Context, id: string): Promise<DetailedStatus> {
  requireRole(context, 'viewer');
  const { db } = context.store;
  await getPipeline(db, id);
  const [facts] = (await readHealthFacts(db, id)) as [PipelineFacts];
  const keepNothing = (await listConnections(db))
    .filter(({ settings: { type } }) => type !== 'postgres' && !engineOf(type).stores)
    .map((connection) => connection.name);
  const indexes = facts.indexes.map((index) => ({
    ...index,
    builtAt: index.currentAt,
    progress: isWalking(facts, index) ? index.progress : null,
    searchable: !keepNothing.includes(index.destination),
  }));
  return { ...statusOf(context, facts), indexes };
}

export function statusOf({ actor }: Context, facts: PipelineFacts): Status {
  const { id, version, definition, rejections, recentRuns } = facts;
  const checks = healthChecks(hasRole(actor, 'editor') ? facts : factsWithoutRowData(facts));
  const live = liveRun(facts);
  return {
    ...{ id, version, rejections, recentRuns, checks },
    name: definition.name,
    source: definition.source,
    destinations: definition.destinations.map((destination) => destination.connection),
    health: overallHealth(facts, checks),
    freshAt: freshAt(facts),
    live: live ? { runId: live.id, status: live.status, ...liveMeasures(facts, live) } : null,
  };
}
