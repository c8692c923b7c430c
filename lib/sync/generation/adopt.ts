// Takes the index that serves to a new version with no load: where its documents stay the same, and its engine can
// take the new settings in place.
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { isRetuned, workFor } from '@/lib/model/engines/work';
import { isFinal, unlessFinal } from '@/lib/model/errors';
import { publicWords } from '@/lib/model/monitoring/run-error';
import { sameSource } from '@/lib/sources/feed';
import { adoptVersion, amendGeneration, isGeneration, type Generation } from '@/lib/store/generations/generations';
import { markForPass, REBUILD_REQUESTED } from '@/lib/store/generations/marks';
import { recordRelease } from '@/lib/store/generations/releases';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { firstLook } from '../patrol/look';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { bindPlan, planLane } from './bind';
import { judge, needsApproval, takeBaseline } from './gates';
import { columnsToRemember } from './mirrored-columns';
import { proveUnchanged } from './prove-unchanged';
import { retireIndex } from './publish';
import type { LoadHooks } from './rebuild';
import { searchableIn, testServing } from './search-tests';

/** False when the version needs a new generation. True too when its settings were tried and taken back. */
export async function adopt(job: Job, lane: Lane, current: Generation, hooks: LoadHooks): Promise<boolean> {
  const { db, run } = job;
  if (!current.origin || !sameSource(current.origin, await job.source.origin())) return false;
  const { plan, parts, existing } = await planLane(job, lane);
  const work = workFor(lane.engine, current.plan, plan, current.request !== null || !needsApproval(job));
  if (work === 'rebuild' || (lane.engine.stores && !existing)) return false;
  const old = work === 'pass' ? await bindPlan(job.source, current.plan).catch(unlessFinal) : parts;
  // A rebuild that is owed rules this out, unless it is owed only because the old mapping no longer fits the source.
  if (current.rebuildReason && (old || current.rebuildReason === REBUILD_REQUESTED)) return false;
  const proof = work === 'pass' ? await proveUnchanged(job, lane, current, parts, old) : 'same';
  if (proof === 'changed') return false;

  const isTuned = existing !== undefined && isRetuned(lane.engine, current.plan, plan);
  if (isTuned && !(await tune(job, lane, current, plan, existing))) return true;
  const follows = work === 'pass' && current.runId === run.id;
  const fingerprint = follows ? await hooks.admit?.(parts) : undefined;
  if (follows) await retireIndex(job, lane, hooks);
  const change = {
    ...{ plan, fingerprint, version: run.version, rebuildReason: null },
    ...(work === 'pass' && { columns: await columnsToRemember(job, lane) }),
    ...(isTuned && { tunedFrom: current.version, replacedBy: run.version, settingsDrift: [] }),
    ...(isTuned && (await firstLook(job, lane, { ...current, plan }))),
  };
  const how = isTuned
    ? 'Its settings were changed in place.'
    : work === 'pass'
      ? 'A pass showed that no document changes.'
      : 'The change does not concern it.';
  const message = `${describeLane(lane)} now serves version ${run.version}. ${how}`;
  await whileHeld(db, run, async (tx) => {
    await adoptVersion(tx, run, current.id, change);
    if (isTuned)
      await recordRelease(tx, lane.pipelineId, current.request ? 'rollback' : 'tune', message, current.request?.by);
    // The log has not been followed for what only the new mapping reads.
    if (proof === 'behind' || (work === 'pass' && run.mode === 'live'))
      await markForPass(tx, isGeneration(current.id), `Version ${run.version} reads the source in another way.`);
  });
  await job.log('info', message);
  if (follows) await hooks.follow?.({ ...current, ...change, fingerprint: fingerprint ?? null }, parts);
  await testServing(job, lane, { ...current, ...change, fingerprint: null });
  return true;
}

/** Gives the index the plan's settings, and tells whether they have passed the gates. If not, they have been undone. */
async function tune(
  job: Job,
  lane: Lane,
  current: Generation,
  plan: IndexPlan,
  existing: ExistingIndex,
): Promise<boolean> {
  const { db, run } = job;
  const baseline = current.request
    ? undefined
    : await takeBaseline(searchableIn(job, lane, current), current, existing.documents);
  const undo = lane.engine.beforeTuning?.(current.plan.mapping, plan.mapping, existing.mapping) ?? current.plan.mapping;
  const tuning = { mapping: plan.mapping, undo };
  await amendGeneration(db, run, current.id, { tuning });
  let fault: string | undefined;
  try {
    await callEngine(job, lane, () => lane.writer.tune(current.plan, plan));
    const verdict =
      baseline && (await judge(job, lane, baseline, searchableIn(job, lane, { ...current, plan }), existing.documents));
    fault = verdict?.holds[0]?.message;
  } catch (error) {
    if (!isFinal(error)) throw error;
    fault = publicWords(error);
  }
  if (!fault) return true;

  await undoTuning(job, lane, { ...current, tuning });
  const message = `The settings of version ${run.version} were taken back from ${describeLane(lane)}. ${fault}`;
  await whileHeld(db, run, async (tx) => {
    const declined = { version: run.version, reason: `Its settings were tried and taken back. ${fault}` };
    await amendGeneration(tx, run, current.id, { declined, request: null });
    await recordRelease(tx, lane.pipelineId, 'undo', message);
  });
  await job.log('warning', message);
  return false;
}

export async function undoTuning(job: Job, lane: Lane, { id, plan, tuning }: Generation): Promise<void> {
  const [tried, before] = [
    { ...plan, mapping: tuning!.mapping },
    { ...plan, mapping: tuning!.undo },
  ];
  if (await inspectIndex(job, lane)) await callEngine(job, lane, () => lane.writer.tune(tried, before));
  await amendGeneration(job.db, job.run, id, { tuning: null });
}
