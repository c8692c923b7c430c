import { DESTINATION_DEFAULTS } from '@/lib/model/definition/destination';
import { doubtUnconfirmed } from '../generations/doubts';
import { generationsOfPipeline } from '../generations/generations';
import { markUnsure } from '../generations/marks';
import { pendingWatermark } from '../generations/pending-keys';
import { loadVersion } from '../pipelines/pipelines';
import type { Db } from '../store';
import type { Run } from './control';

/**
 * For a run that was cut off from the app's database, and so could not note the writes that it had on their way. They
 * can only be of keys that are still pending. Whichever run comes next finds those generations unsure.
 */
export async function expectLateWrites(db: Db, run: Run, marginMs: number): Promise<void> {
  if (run.mode === 'verify') return;
  const { destinations } = (await loadVersion(db, run.pipelineId, run.version)).definition;
  for (const generation of await generationsOfPipeline(db, run.pipelineId)) {
    if ((await pendingWatermark(db, generation.id)) === 0) continue;
    const destination = destinations.find(({ connection }) => connection === generation.destination);
    await markUnsure(
      db,
      generation.id,
      (destination?.requestTimeoutMs ?? DESTINATION_DEFAULTS.requestTimeoutMs) + marginMs,
    );
    await doubtUnconfirmed(db, generation);
  }
}
