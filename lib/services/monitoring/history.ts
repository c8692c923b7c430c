import type { SamplePoint } from '@/lib/model/api/monitoring';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import { WINDOWS, type SampleWindow } from '@/lib/model/monitoring/sample-window';
import { readSampleSeries } from '@/lib/store/monitoring/sample-series';
import { readTimeline, type TimelineEntry } from '@/lib/store/monitoring/timeline';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { requireRole, type Context } from '../context';
import { visibleTo } from '../runs/read-runs';

export async function listSamples(
  context: Context,
  { window, pipelineId }: { window: SampleWindow; pipelineId?: string },
): Promise<{ stepSeconds: number; items: SamplePoint[] }> {
  requireRole(context, 'viewer');
  const items = await readSampleSeries(context.store.db, window, pipelineId);
  return { stepSeconds: WINDOWS[window].stepSeconds, items };
}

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
