import { difference, groupBy } from 'es-toolkit';
import type { IndexReleases } from '@/lib/model/api/releases';
import { entryName } from '@/lib/model/definition/pipeline';
import { dottedName, leavesOfIndex } from '@/lib/model/engines/index-shape';
import { generationsOfPipeline, type Generation } from '@/lib/store/generations/generations';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import { requireRole, type Context } from '../context';

export async function listReleases(context: Context, pipelineId: string): Promise<IndexReleases[]> {
  requireRole(context, 'editor');
  const { db } = context.store;
  await getPipeline(db, pipelineId);
  const live = await findUnfinishedRun(db, pipelineId, 'live');
  // A request that a failed or cancelled run left behind can be made again.
  const isAtWork = Boolean(live ?? (await findUnfinishedRun(db, pipelineId, 'release')));
  const standing = ({ version, request }: Generation): { version: number; requested: boolean } => ({
    version,
    requested: isAtWork && request !== null,
  });
  const fieldsOf = (generation?: Generation): string[] =>
    generation ? leavesOfIndex(generation.plan).map(({ leaf }) => dottedName(leaf)) : [];

  const byIndex = groupBy(
    await generationsOfPipeline(db, pipelineId),
    ({ address, indexName }) => `${indexName} ${address}`,
  );
  return Object.values(byIndex).flatMap((generations) => {
    const [current, held, previous] = ['current', 'held', 'previous'].map((state) =>
      generations.find((one) => one.state === state),
    );
    const any = current ?? held ?? previous;
    if (!any) return [];
    return {
      destination: any.destination,
      index: any.indexName,
      entries: any.plan.entries.map(entryName),
      version: current?.version ?? null,
      held: held ? { ...standing(held), verdict: held.verdict! } : null,
      previous: previous
        ? {
            ...standing(previous),
            keepUntil: previous.keepUntil!.toISOString(),
            following: previous.runId === live?.id && !previous.rebuildReason,
            removedFields: difference(fieldsOf(previous), fieldsOf(current)),
          }
        : null,
      tunedFrom: current?.tunedFrom ?? null,
    };
  });
}
