import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import type { RunFilter } from '@/lib/model/api/runs';
import { runsMatching, runSummaries, type RunSummary } from '@/lib/store/monitoring/run-summaries';
import { requireRole, type Context } from '../context';
import { visibleTo } from './view-run';

export async function listRuns(context: Context, query: RunFilter & PageQuery): Promise<Page<RunSummary>> {
  requireRole(context, 'viewer');
  const rows = await runSummaries(context.store.db, runsMatching(query, query.cursor), query.limit + 1);
  return toPage(
    rows.map((run) => visibleTo(context, run)),
    query.limit,
    (run) => run.id,
  );
}
