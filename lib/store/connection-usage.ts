import { and, eq, exists, isNull, or } from 'drizzle-orm';
import { pipelines, pipelineVersions } from './schema/pipelines';
import { runs } from './schema/runs';
import type { Db } from './store';

export interface ConnectionUse {
  id: string;
  name: string;
  connectionIds: Record<string, string>;
}

/** The versions that still matter: each pipeline's newest, and any that an unfinished run works from. */
export function connectionUses(db: Db): Promise<ConnectionUse[]> {
  const { pipelineId, version, connectionIds } = pipelineVersions;
  const running = db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.pipelineId, pipelineId), eq(runs.version, version), isNull(runs.finishedAt)));
  return db
    .select({ id: pipelines.id, name: pipelines.name, connectionIds })
    .from(pipelines)
    .innerJoin(pipelineVersions, eq(pipelineId, pipelines.id))
    .where(or(eq(version, pipelines.version), exists(running)))
    .orderBy(pipelines.name);
}

export function usersOf(uses: ConnectionUse[], connectionId: string): ConnectionUse[] {
  const users = uses.filter((use) => Object.values(use.connectionIds).includes(connectionId));
  return [...new Map(users.map((use) => [use.id, use])).values()];
}
