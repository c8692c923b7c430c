import { pick } from 'es-toolkit';
import type { Rollout } from '@/lib/model/api/releases';
import { entryName } from '@/lib/model/definition/pipeline';
import { outdatedEntries } from '@/lib/model/definition/rebuilds';
import { entriesNamed } from '@/lib/model/definition/variants';
import { generationsOfPipeline, type Generation } from '@/lib/store/generations/generations';
import { getPipeline, loadVersion, versionsOf } from '@/lib/store/pipelines/pipelines';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import { requireRole, type Context } from '../context';

export async function getRollout(context: Context, pipelineId: string): Promise<Rollout> {
  requireRole(context, 'editor');
  const { db } = context.store;
  await getPipeline(db, pipelineId);
  const live = await findUnfinishedRun(db, pipelineId, 'live');
  const wanted = await loadVersion(db, pipelineId, live?.version);
  // One read, so that a swap is seen either before or after.
  const generations = await generationsOfPipeline(db, pipelineId);
  const serving = generations.filter(({ state }) => state === 'current');

  // A declined release stands for the version that it refused.
  const waiting = generations.flatMap((one) => {
    if (one.state === 'held' && !one.request) return { ...one, why: one.verdict!.holds.map(({ message }) => message) };
    return one.declined ? { ...one, version: one.declined.version, why: [one.declined.reason] } : [];
  });
  const isBusy = generations.some(
    ({ state, request }) => request || !['current', 'held', 'previous', 'dropping'].includes(state),
  );
  const judged = waiting.every(({ verdict, state }) => state !== 'held' || verdict!.version >= wanted.version);

  const versions = await versionsOf(db, [...generations, ...waiting]);
  const only = live?.options.index && entriesNamed(wanted.definition, live.options.index).map(entryName);
  const lacking = (built: Generation[]): string[] =>
    outdatedEntries(
      wanted,
      built
        .filter(({ rebuildReason }) => !rebuildReason)
        .map((one) => ({ ...one, entryNames: one.plan.entries.map(entryName) })),
      versions,
    ).filter((entry) => !only || only.includes(entry));
  const state = isBusy
    ? 'pending'
    : lacking(serving).length === 0
      ? 'serving'
      : judged && lacking([...serving, ...waiting]).length === 0
        ? 'held'
        : 'pending';

  return {
    version: wanted.version,
    liveRunId: live?.id ?? null,
    state,
    reasons: waiting.flatMap(({ indexName, destination, why }) =>
      why.map((reason) => `${indexName} in ${destination}: ${reason}`),
    ),
    serving: serving.map((one) => ({
      ...pick(one, ['id', 'destination', 'version', 'passReason']),
      index: one.indexName,
      declined: one.declined !== null,
    })),
    requested: generations.filter(({ request }) => request).map(({ id }) => id),
  };
}
