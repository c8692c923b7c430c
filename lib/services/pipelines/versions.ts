import { and, desc, eq, lt } from 'drizzle-orm';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import type { Comment } from '@/lib/model/definition/comments';
import { renameConnections } from '@/lib/model/definition/pipeline';
import { listConnections } from '@/lib/store/connections/connections';
import { getPipeline, loadVersion, type StoredVersion } from '@/lib/store/pipelines/pipelines';
import { pipelineVersions } from '@/lib/store/schema/pipelines';
import { requireRole, type Context } from '../context';
import { savePipeline, type SavedPipeline } from './save-pipeline';

export interface VersionAddress {
  id: string;
  version: number;
}

export async function listVersions(
  context: Context,
  id: string,
  { cursor, limit }: PageQuery,
): Promise<Page<Pick<StoredVersion, 'version' | 'author' | 'note' | 'createdAt'>>> {
  requireRole(context, 'viewer');
  await getPipeline(context.store.db, id);
  const { pipelineId, version, author, note, createdAt } = pipelineVersions;
  const rows = await context.store.db
    .select({ version, author, note, createdAt })
    .from(pipelineVersions)
    .where(and(eq(pipelineId, id), cursor === undefined ? undefined : lt(version, cursor)))
    .orderBy(desc(version))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.version);
}

export async function getVersion(
  context: Context,
  { id, version }: VersionAddress,
): Promise<StoredVersion & { comments: Comment[] }> {
  requireRole(context, 'viewer');
  const stored = await loadVersion(context.store.db, id, version);
  return { ...stored, comments: stored.comments ?? [] };
}

/** The pipeline keeps its present name, and connections are found by id, since they may have been renamed. */
export async function restoreVersion(
  context: Context,
  from: VersionAddress,
  baseVersion?: number,
): Promise<SavedPipeline> {
  const { id, name } = await getPipeline(context, from.id);
  const { definition, comments, connectionIds } = await getVersion(context, from);
  const nameById = new Map((await listConnections(context.store.db)).map((row) => [row.id, row.name]));
  const newNames = new Map(Object.entries(connectionIds).map(([old, key]) => [old, nameById.get(key) ?? old]));
  return savePipeline(context, {
    id,
    definition: { ...renameConnections(definition, newNames), name },
    comments,
    baseVersion,
    note: `Restored version ${from.version}.`,
  });
}
