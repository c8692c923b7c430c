import type { z } from 'zod';
import type * as api from '@/lib/model/api/runs';
import { RUN_MODES } from '@/lib/model/runs/run';
import { findStream } from '@/lib/store/generations/streams';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import { requireRole, type Context } from '../context';
import { stopLive } from '../live/stop-live';
import { listLeftoverSlots } from '../monitoring/leftover-slots';
import { cancelRun } from './control-run';

type Stopped = z.input<typeof api.stopPipeline.response>;

export async function stopPipeline(context: Context, id: string, { force }: { force?: boolean }): Promise<Stopped> {
  requireRole(context, 'editor');
  const { store } = context;
  const { name } = await getPipeline(store.db, id);
  const stream = await findStream(store.db, id);
  const runs: Stopped['runs'] = [];
  for (const mode of RUN_MODES) {
    const run = await findUnfinishedRun(store.db, id, mode);
    if (run) runs.push(await cancelRun(context, run.id, force));
  }
  if (!stream) return { runs, slot: null, leftovers: [] };

  // A live run that failed has ended, and may still have left its slot.
  await stopLive(store, id, { force });
  const leftovers = (await listLeftoverSlots(context)).filter(
    ({ slot, pipelineName }) => slot === stream.slot || pipelineName === name,
  );
  return { runs, slot: stream.slot, leftovers };
}
