import type { SamplePoint } from '@/lib/model/api/monitoring';
import { WINDOWS, type SampleWindow } from '@/lib/model/monitoring/sample-window';
import { readSampleSeries } from '@/lib/store/monitoring/sample-series';
import { requireRole, type Context } from '../context';

export async function listSamples(
  context: Context,
  { window, pipelineId }: { window: SampleWindow; pipelineId?: string },
): Promise<{ stepSeconds: number; items: SamplePoint[] }> {
  requireRole(context, 'viewer');
  const items = await readSampleSeries(context.store.db, window, pipelineId);
  return { stepSeconds: WINDOWS[window].stepSeconds, items };
}
