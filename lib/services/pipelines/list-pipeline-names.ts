import { sql } from 'drizzle-orm';
import { isSaved } from '@/lib/store/pipelines/unsaved-pipelines';
import { pipelines } from '@/lib/store/schema/pipelines';
import { requireRole, type Context } from '../context';

export async function listPipelineNames(context: Context): Promise<{ id: string; name: string }[]> {
  requireRole(context, 'viewer');
  return context.store.db
    .select({ id: pipelines.id, name: pipelines.name })
    .from(pipelines)
    .where(isSaved)
    .orderBy(sql`lower(${pipelines.name})`);
}
