import type { Comment } from '@/lib/model/definition/comments';
import * as stored from '@/lib/store/pipelines/pipelines';
import { requireRole, type Context } from '../context';

export type PipelineAtNewest = stored.StoredPipeline &
  Pick<stored.StoredVersion, 'definition' | 'author'> & { comments: Comment[] };

export async function getPipeline(context: Context, id: string): Promise<PipelineAtNewest> {
  requireRole(context, 'viewer');
  const pipeline = await stored.getPipeline(context.store.db, id);
  const { definition, comments, author } = await stored.loadVersion(context.store.db, id, pipeline.version);
  return { ...pipeline, definition, comments: comments ?? [], author };
}
