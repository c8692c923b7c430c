// The patrol's quick look at an index: its count against the ledger's, and its settings against the plan.
import { clamp, differenceBy, differenceWith, isEqual, pick } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import type { SettingDrift } from '@/lib/model/runs/patrol';
import { amendGeneration, isGeneration, type Generation } from '@/lib/store/generations/generations';
import { countLedger, type LedgerCounts } from '@/lib/store/generations/ledger';
import { markForPass, markForRebuild, readPatrolState } from '@/lib/store/generations/marks';
import { isShared } from '../deliver/channel';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';

export const COUNT_DIFFERS = "The engine's count of documents is not what was written.";
/** Under steady writes the two counts are taken at different moments, so only a difference that lasts means anything. */
const RECOUNTS = 3;

type Index = Pick<Generation, 'plan'>;

/** Where the engine differs from the plan in something that the mapping sets. What others have added does not count. */
function differencesOf({ engine }: Lane, { plan }: Index, existing: ExistingIndex): SettingDrift[] {
  return engine
    .diff(plan.mapping, existing.mapping)
    .filter(({ change, path }) => change !== 'removed' && (engine.owns?.(plan.mapping, path) ?? true))
    .map((difference) => pick(difference, ['path', 'derived', 'existing']));
}

/** What a generation records as it begins to serve. */
export async function firstLook(
  job: Job,
  lane: Lane,
  generation: Generation,
): Promise<Partial<Pick<Generation, 'keptSettings' | 'documents' | 'countedAt' | 'strangers'>>> {
  const existing = await inspectIndex(job, lane);
  if (!existing) return {};
  const { documents } = existing;
  const strangers = isShared(lane) ? Math.max(0, documents - (await countLedger(job.db, generation.id)).all) : 0;
  return { keptSettings: differencesOf(lane, generation, existing), documents, countedAt: new Date(), strangers };
}

/** Records the index's count and how its settings have drifted, and gives the latter. */
export async function recordLook(
  job: Job,
  lane: Lane,
  generation: Generation,
  existing: ExistingIndex,
): Promise<SettingDrift[]> {
  const state = await readPatrolState(job.db, generation.id);
  const found = differencesOf(lane, generation, existing);
  // An index from before this was recorded is taken as it is found.
  const keptSettings = state?.keptSettings ?? found;
  const settingsDrift = differenceWith(found, keptSettings, isEqual);
  for (const { path } of differenceBy(settingsDrift, state?.settingsDrift ?? [], (drift) => drift.path))
    await job.log('warning', `${describeLane(lane)}: ${path} has been changed in the engine.`);
  await amendGeneration(job.db, job.run, generation.id, {
    keptSettings,
    settingsDrift,
    documents: existing.documents,
    countedAt: new Date(),
  });
  return settingsDrift;
}

/** Sets drifted settings back. Where the engine cannot do that in place, the index is owed a rebuild. */
export async function restoreDrifted(
  job: Job,
  lane: Lane,
  generation: Generation,
  drifted: SettingDrift[],
): Promise<void> {
  if (drifted.length === 0) return;
  const paths = drifted.map(({ path }) => path);
  await callEngine(job, lane, async () => lane.writer.restoreSettings?.(generation.plan, paths));
  const existing = await inspectIndex(job, lane);
  const [left] = existing ? await recordLook(job, lane, generation, existing) : [];
  if (!left) return job.log('info', `${describeLane(lane)} has its settings back.`);
  const reason = `${left.path} was changed in the engine, which cannot set it back.`;
  await markForRebuild(job.db, generation.id, reason, null);
}

/** Calls for a read-back when the engine holds more or fewer documents than the ledger allows. */
export async function compareCounts(
  job: Job,
  lane: Lane,
  generation: Generation,
  existing: ExistingIndex,
): Promise<void> {
  const state = await readPatrolState(job.db, generation.id);
  // After a mere restart of the app's database, live sync does not wait for its slow read-back to notice a loss.
  const hasLedger = job.run.mode === 'live' ? state?.ledgerStamp : state?.believed;
  if (!state || !hasLedger || state.passReason || !lane.engine.confirms(lane.target.destination)) return;
  // This index puts its refresh off, so its count lags, and counting again would force a refresh.
  if (existing.countLags) return;
  const count = (): Promise<LedgerCounts> => countLedger(job.db, generation.id);
  const excessOver = ({ documents }: ExistingIndex, counts: LedgerCounts[]): number => {
    const own = documents - state.strangers;
    return (
      own - clamp(own, Math.min(...counts.map(({ confirmed }) => confirmed)), Math.max(...counts.map(({ all }) => all)))
    );
  };
  let excess = excessOver(existing, [await count()]);
  for (let looks = 0; excess !== 0 && looks < RECOUNTS && job.run.mode === 'live'; looks += 1) {
    if (looks > 0) await pause(job.timings.recountMs, job.brake.stopping);
    // Between two counts of the ledger, since steady inserts would otherwise always leave the engine behind.
    const [before, again, after] = [await count(), await inspectIndex(job, lane), await count()];
    const found = again ? excessOver(again, [before, after]) : 0;
    excess = looks === 0 || Math.sign(found) === Math.sign(excess) ? found : 0;
  }
  if (excess === 0) return;
  if (excess > 0 && isShared(lane))
    await amendGeneration(job.db, job.run, generation.id, { strangers: state.strangers + excess });
  else await markForPass(job.db, isGeneration(generation.id), COUNT_DIFFERS, { distrust: true });
}
