import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import { readTimeline, type TimelineEntry } from '@/lib/store/monitoring/timeline';
import { getPipeline } from '@/lib/store/pipelines';
import { requireRole, type Context } from '../context';
import { visibleTo } from '../runs/view-run';

export async function listTimeline(
  context: Context,
  pipelineId: string,
  query: PageQuery,
): Promise<Page<TimelineEntry>> {
  requireRole(context, 'viewer');
  await getPipeline(context.store.db, pipelineId);
  const entries = await readTimeline(context.store.db, pipelineId, query);
  const visible = entries.map((entry) =>
    entry.kind === 'run' ? { ...entry, run: visibleTo(context, entry.run) } : entry,
  );
  return toPage(visible, query.limit, (entry) => entry.position);
}
