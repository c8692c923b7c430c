import type { ExistingIndex } from '@/lib/model/engines/definition';
import { IndexloomError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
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
  const { schemaMode, dataMode } = lane.settings;
  const index = describeLane(lane);
  if (!existing && schemaMode === 'must_exist') {
    throw new IndexloomError('index_missing', `The index ${index} does not exist, and schemaMode is must_exist.`, {
      remedy: 'Create it, or set schemaMode to create_if_missing.',
    });
  }
  const { written } = await claimIndex(job.db, lane);
  if (!existing?.documents) return;
  const holds = `The index ${index} holds ${countOf(existing.documents, 'document')}`;
  if (dataMode === 'must_be_empty' && !refill) {
    throw new IndexloomError('index_not_empty', `${holds}, and dataMode is must_be_empty.`, {
      remedy: 'Empty it, or choose another dataMode.',
    });
  }
  if (dataMode === 'swap' && !written && !lane.target.destination.adopt) {
    throw new IndexloomError('index_not_ours', `${holds} that this pipeline did not write.`, {
      remedy: 'Give the entry another index name, or set adopt: true on the destination to replace them.',
    });
  }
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
