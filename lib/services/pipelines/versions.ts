import { and, desc, eq, lt } from 'drizzle-orm';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import type { Comment } from '@/lib/model/definition/comments';
import { getPipeline, loadVersion, type StoredVersion } from '@/lib/store/pipelines/pipelines';
import { pipelineVersions } from '@/lib/store/schema/pipelines';
import { requireRole, type Context } from '../context';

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
