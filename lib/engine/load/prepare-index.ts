import type { ExistingIndex } from '@/lib/model/engines/definition';
import { loadRefusal } from '@/lib/model/engines/load-refusal';
import { IndexloomError } from '@/lib/model/errors';
import type { Generation } from '@/lib/store/generations';
import { claimIndex } from '@/lib/store/index-owners';
import { callEngine } from '../call-engine';
import type { Job } from '../job';
import { describeLane, type Lane } from '../lane';

/** Refuses a load that ownership or the destination's modes forbid. */
export async function assertMayLoad(
  job: Job,
  lane: Lane,
  existing: ExistingIndex | undefined,
  refill = false,
): Promise<void> {
  if (!lane.engine.stores) return;
  const { written } = await claimIndex(job.db, lane);
  const refusal = loadRefusal(lane.target.destination, { label: describeLane(lane), existing, ours: written });
  if (!refusal || (refill && refusal.key === 'dataMode')) return;
  throw new IndexloomError(refusal.code, refusal.message, { remedy: refusal.remedy });
}

/** Makes the physical index that the generation will fill. */
export async function prepareIndex(
  job: Job,
  lane: Lane,
  { plan, stagingName, token, sweep, signature }: Generation,
  { existing, replaced }: { existing?: ExistingIndex; replaced?: Generation },
): Promise<void> {
  if (!lane.engine.stores) return;
  const { writer, indexName, settings } = lane;
  const call = (step: () => Promise<void>): Promise<void> => callEngine(job, lane, step);
  const recreate = settings.schemaMode === 'recreate';

  await call(() => writer.dropLeftovers(indexName, []));
  if (stagingName) {
    return call(() =>
      writer.createStaging(plan, stagingName, recreate ? undefined : { written: replaced?.plan.mapping }),
    );
  }
  if (existing && !(recreate && (!sweep || replaced?.signature !== signature))) {
    await call(() => writer.extend(plan, existing));
    if (settings.dataMode === 'clear' && !sweep) await call(() => writer.clear(indexName));
    return;
  }
  if (existing) await call(() => writer.drop(indexName));
  await call(() => writer.create(plan, token));
}
