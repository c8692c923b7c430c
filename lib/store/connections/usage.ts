import { and, eq, exists, isNull, or } from 'drizzle-orm';
import { streams } from '../schema/generations';
import { pipelines, pipelineVersions } from '../schema/pipelines';
import { runs } from '../schema/runs';
import type { Db } from '../store';

export interface ConnectionUse {
  id: string;
  name: string;
  connectionIds: Record<string, string>;
}

/** What pipelines still need: for the newest version, for one that a run works from, and to release a slot. */
export async function connectionUses(db: Db): Promise<ConnectionUse[]> {
  const { pipelineId, version, connectionIds } = pipelineVersions;
  const running = db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.pipelineId, pipelineId), eq(runs.version, version), isNull(runs.finishedAt)));
  const versions = await db
    .select({ id: pipelines.id, name: pipelines.name, connectionIds })
    .from(pipelines)
    .innerJoin(pipelineVersions, eq(pipelineId, pipelines.id))
    .where(or(eq(version, pipelines.version), exists(running)))
    .orderBy(pipelines.name);
  const slots = await db
    .select({ id: pipelines.id, name: pipelines.name, source: streams.sourceId })
    .from(pipelines)
    .innerJoin(streams, eq(streams.pipelineId, pipelines.id));
  return [...versions, ...slots.map(({ id, name, source }) => ({ id, name, connectionIds: { source } }))];
}

export function usersOf(uses: ConnectionUse[], connectionId: string): ConnectionUse[] {
  const users = uses.filter((use) => Object.values(use.connectionIds).includes(connectionId));
  return [...new Map(users.map((use) => [use.id, use])).values()];
}
