import { randomBytes } from 'node:crypto';
import { difference, pick, sumBy } from 'es-toolkit';
import { revealSecrets } from '@/lib/destinations/with-secrets';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { beginGeneration, generationsOfIndex, transition, type Generation } from '@/lib/store/generations/generations';
import { markIndexWritten } from '@/lib/store/generations/index-owners';
import { inheritLedger } from '@/lib/store/generations/ledger';
import { insertRanges } from '@/lib/store/generations/ranges';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { expectDocuments, resetCounts } from '@/lib/store/runs/progress';
import { isShared } from '../deliver/channel';
import { cutParts } from '../deliver/read-groups';
import { callEngine } from '../run/call-engine';
import { secretsOf } from '../run/host';
import type { Job } from '../run/job';
import { describeLane, scopeOf, type Lane } from '../run/lane';
import { feedsOf, planLane, readCursors, type Part } from './bind';
import { assertMayLoad, guardRemoval } from './gates';
import { currentOf, holderOf, standsBy } from './lifecycle';
import { columnsToRemember } from './mirrored-columns';
import { retireIndex } from './publish';
import type { LoadHooks } from './rebuild';
import { assertLoadSparesOthers } from './references';
import { reviewMapping } from './review';

/** Checks all that can be checked, and only then touches the engine. Gives a generation whose ranges await loading. */
export async function prepareGeneration(
  job: Job,
  lane: Lane,
  hooks: LoadHooks,
  token = randomBytes(4).toString('hex'),
): Promise<{ generation: Generation; parts: Part[] }> {
  await job.enter(lane, 'preparing');
  const { plan, parts, existing } = await planLane(job, lane);
  // Only to fail on a secret that is missing, before anything is dropped.
  await revealSecrets(plan.mapping, secretsOf(job.host));
  const earlier = await generationsOfIndex(job.db, lane);
  const staged = lane.engine.stores && lane.settings.dataMode === 'swap';
  // A live run never empties an index that it has already filled: it overwrites it, and deletes what is left over.
  const refill = earlier.some((old) => old.runId === job.run.id && (old.sweep || old.state !== 'preparing'));
  const sweep = job.run.mode === 'live' && lane.engine.stores && !staged && refill;
  await assertMayLoad(job, lane, existing, sweep);
  if (existing) await assertLoadSparesOthers(job, lane);
  const fingerprint = await hooks.admit?.(parts);
  for (const part of parts) await part.feed.assertUnique(part.encoding);
  const warnings = await reviewMapping(job, feedsOf(parts), plan.problems);
  const serving = holderOf(earlier);
  const removes = sweep || lane.settings.dataMode === 'clear' || lane.settings.schemaMode === 'recreate';
  const isGuarded = existing !== undefined && !staged && removes;
  const cuts = await cutParts(job, parts, isGuarded);
  // A load in place cannot be judged by its outcome, since the old documents are gone by then.
  if (isGuarded) {
    const after = sumBy(cuts, ({ expected }) => expected);
    await guardRemoval(job, lane, {
      before: existing.documents,
      after,
      serving,
      remapped: !serving || !lane.fits(serving),
    });
  }
  const [origin, columns] = [await job.source.origin(), await columnsToRemember(job, lane)];

  if (!staged) await retireIndex(job, lane, hooks);
  const values = {
    ...pick(lane, ['pipelineId', 'runId', 'destination', 'address', 'indexName']),
    version: job.run.version,
    stagingName: staged ? lane.writer.stagingName(lane.indexName, token) : null,
    loss: sweep ? serving?.loss : null,
    ...{ token, sweep, plan, fingerprint, origin, columns, warnings },
  };
  const kept = earlier.filter(({ state }) => staged && (state === 'current' || state === 'previous'));
  const generation = await beginGeneration(job.db, job.run, values, difference(earlier, kept));
  if (sweep && serving && isShared(lane))
    await whileHeld(job.db, job.run, (tx) => inheritLedger(tx, serving.id, generation.id));
  if (job.run.mode !== 'live') await resetCounts(job.db, lane);
  await hooks.follow?.(generation, parts);
  await hooks.awaitLog?.();
  const cursors = await readCursors(parts);
  await prepareIndex(job, lane, generation, { existing, kept, replaced: currentOf(earlier) });

  await whileHeld(job.db, job.run, async (tx) => {
    await transition(tx, job.run, generation.id, 'preparing', 'loading', { cursors });
    for (const { part, ranges, expected } of cuts) {
      const shared = isShareable(job, lane, part);
      await insertRanges(
        tx,
        ranges.map((range) => ({ ...range, runId: job.run.id, generationId: generation.id, entry: part.name, shared })),
      );
      await expectDocuments(tx, scopeOf(lane, part), expected);
    }
    if (!staged) await markIndexWritten(tx, lane);
  });
  for (const note of plan.notes) await job.log('info', `${describeLane(lane)}: ${note}`);
  return { generation: { ...generation, state: 'loading', cursors }, parts };
}

/**
 * Limits hold within one process, stdout belongs to one, a stream with no key cannot be taken over, and only the run's
 * holder knows when the turn of a group's next index has come.
 */
function isShareable({ pipeline }: Job, lane: Lane, part: Part): boolean {
  const limited = pipeline.maxDocumentsPerSecond !== undefined || pipeline.maxSourceConnections !== undefined;
  return !limited && lane.engine.stores && !isKeyless(part.feed.entry) && lane === lane.group[0];
}

/** Makes the physical index that the generation will fill. */
async function prepareIndex(
  job: Job,
  lane: Lane,
  { plan, stagingName, token, sweep }: Generation,
  { existing, kept, replaced }: { existing?: ExistingIndex; kept: Generation[]; replaced?: Generation },
): Promise<void> {
  if (!lane.engine.stores) return;
  const { writer, indexName, settings } = lane;
  const call = (step: () => Promise<void>): Promise<void> => callEngine(job, lane, step);
  const recreate = settings.schemaMode === 'recreate';

  await call(() =>
    writer.dropLeftovers(
      indexName,
      kept.filter(standsBy).map((previous) => previous.stagingName!),
    ),
  );
  if (stagingName) {
    const carryOver = recreate ? undefined : { written: replaced?.plan.mapping };
    for (const warning of await callEngine(job, lane, () => writer.createStaging(plan, stagingName, carryOver)))
      await job.log('warning', `${describeLane(lane)}: ${warning}`);
    return;
  }
  if (existing && !(recreate && (!sweep || !replaced || !lane.fits(replaced)))) {
    await call(() => writer.extend(plan, existing));
    if (settings.dataMode === 'clear' && !sweep) await call(() => writer.clear(indexName));
    return;
  }
  if (existing) await call(() => writer.drop(indexName));
  await call(() => writer.create(plan, token));
}
