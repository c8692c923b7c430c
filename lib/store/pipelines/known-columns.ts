import { eq } from 'drizzle-orm';
import type { KnownColumns } from '@/lib/model/api/catalog';
import { knownColumns } from '../schema/pipelines';
import type { Db } from '../store';

export async function loadKnownColumns(db: Db, pipelineId: string): Promise<KnownColumns[]> {
  const [row] = await db.select().from(knownColumns).where(eq(knownColumns.pipelineId, pipelineId));
  return row?.tables ?? [];
}

export async function saveKnownColumns(db: Db, pipelineId: string, tables: KnownColumns[]): Promise<void> {
  await db
    .insert(knownColumns)
    .values({ pipelineId, tables })
    .onConflictDoUpdate({ target: knownColumns.pipelineId, set: { tables } });
}
