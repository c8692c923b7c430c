import { randomBytes } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import { revealSecrets } from '@/lib/destinations/with-secrets';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { loadRefusal } from '@/lib/model/engines/load-refusal';
import { IndexloomError } from '@/lib/model/errors';
import { assertKeyIsUnique } from '@/lib/sources/postgres/build/assert-key-is-unique';
import { cutRanges } from '@/lib/sources/postgres/build/cut-ranges';
import { readOrigin } from '@/lib/sources/postgres/connection/origin';
import {
  deleteGeneration,
  generationsOfIndex,
  insertGeneration,
  updateGeneration,
  type Generation,
} from '@/lib/store/generations/generations';
import { claimIndex, markIndexWritten } from '@/lib/store/generations/index-owners';
import { insertRanges } from '@/lib/store/generations/ranges';
import { expectDocuments, resetCounts } from '@/lib/store/runs/progress';
import { readCursors } from '../cursors';
import { callEngine, inspectIndex } from '../run/call-engine';
import { secretsOf } from '../run/host';
import { whileHeld, type Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { bindLane, planIndex, type Part } from './bind';
import { guardRemoval } from './gates';
import { columnsToRemember } from './mirrored-columns';
import type { LoadHooks } from './rebuild';
import { reviewMapping } from './review';

/** Checks all that can be checked, and only then touches the engine. Gives a generation whose ranges await loading. */
export async function prepareGeneration(
  job: Job,
  lane: Lane,
  hooks: LoadHooks,
): Promise<{ generation: Generation; parts: Part[] }> {
  await job.enter(lane, 'preparing');
  const bound = await bindLane(job, lane);
  const existing = await inspectIndex(job, lane);
  const { plan, parts } = planIndex(lane, bound, existing);
  // Only to fail on a secret that is missing, before anything is dropped.
  await revealSecrets(plan.mapping, secretsOf(job.host));
  const earlier = await generationsOfIndex(job.db, lane);
  const staged = lane.engine.stores && lane.settings.dataMode === 'swap';
  // A live run never empties an index that it has already filled: it overwrites it, and deletes what is left over.
  const refill = earlier.some((old) => old.runId === job.run.id && (old.sweep || old.state !== 'preparing'));
  const sweep = job.run.mode === 'live' && lane.engine.stores && !staged && refill;
  await assertMayLoad(job, lane, existing, sweep);
  const fingerprint = await hooks.admit?.(parts);
  for (const part of parts) await assertKeyIsUnique(job.source, part.bound, [part.encoding]);
  const warnings = await reviewMapping(job, bound, plan.problems);
  const serving = earlier.find((old) => old.state === 'current') ?? earlier.at(-1);
  const removes = sweep || lane.settings.dataMode === 'clear' || lane.settings.schemaMode === 'recreate';
  const isGuarded = existing !== undefined && !staged && removes;
  const cuts = await cutParts(job, parts, isGuarded);
  // A load in place cannot be judged by its outcome, since the old documents are gone by then.
  if (isGuarded) {
    const after = sumBy(cuts, ({ expected }) => expected);
    await guardRemoval(job, lane, { before: existing.documents, after, serving, signature: lane.signature });
  }
  const [origin, columns] = [await readOrigin(job.source), await columnsToRemember(job, lane)];

  const token = randomBytes(4).toString('hex');
  if (!staged) await hooks.retire?.();
  const generation = await whileHeld(job, async (tx) => {
    for (const old of earlier) if (!staged || old.state !== 'current') await deleteGeneration(tx, old.id);
    if (job.run.mode !== 'live') await resetCounts(tx, lane);
    return insertGeneration(tx, {
      pipelineId: lane.pipelineId,
      runId: job.run.id,
      version: job.run.version,
      destination: lane.destination,
      address: lane.address,
      indexName: lane.indexName,
      signature: lane.signature,
      stagingName: staged ? lane.writer.stagingName(lane.indexName, token) : null,
      state: 'preparing',
      token,
      sweep,
      plan,
      fingerprint,
      origin,
      columns,
      warnings,
      loss: sweep ? serving?.loss : null,
    });
  });
  await hooks.follow?.(generation, parts);
  const cursors = await readCursors(job, parts);
  await prepareIndex(job, lane, generation, { existing, replaced: earlier.find((old) => old.state === 'current') });

  await whileHeld(job, async (tx) => {
    for (const { part, ranges, expected } of cuts) {
      const shared = isShareable(job, lane, part);
      await insertRanges(
        tx,
        ranges.map((range) => ({ ...range, runId: job.run.id, generationId: generation.id, entry: part.name, shared })),
      );
      await expectDocuments(tx, { ...lane, entries: [part.name] }, expected);
    }
    if (!staged) await markIndexWritten(tx, lane);
    await updateGeneration(tx, generation.id, { state: 'loading', cursors });
  });
  for (const note of plan.notes) await job.log('info', `${describeLane(lane)}: ${note}`);
  return { generation: { ...generation, state: 'loading', cursors }, parts };
}

/** At this rate an ordinary range takes no more than a second. */
const FAST_RATE = 5000;

type Cut = Awaited<ReturnType<typeof cutRanges>> & { part: Part };

/** Under a rate limit, a range is at most a second's worth, so that the load is even. */
export async function cutParts(job: Job, parts: Part[], exactCount = false): Promise<Cut[]> {
  const rate = job.pipeline.maxDocumentsPerSecond;
  const pageSize = rate && rate < FAST_RATE ? Math.ceil(rate) : undefined;
  const cuts: Cut[] = [];
  for (const part of parts) {
    job.brake.stopping.throwIfAborted();
    cuts.push({ part, ...(await cutRanges(job.source, part.bound, part.encoding, { pageSize, exactCount })) });
  }
  return cuts;
}

/** Limits hold within one process, stdout belongs to one, and a stream with no key cannot be taken over. */
function isShareable({ pipeline }: Job, lane: Lane, part: Part): boolean {
  const limited = pipeline.maxDocumentsPerSecond !== undefined || pipeline.maxSourceConnections !== undefined;
  return !limited && lane.engine.stores && !isKeyless(part.bound.entry);
}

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
