import { and, eq, sql } from 'drizzle-orm';
import { ownedElsewhere } from '@/lib/model/engines/load-refusal';
import { IndexloomError } from '@/lib/model/errors';
import { indexOwners } from '../schema/generations';
import { pipelines } from '../schema/pipelines';
import { textArray } from '../sql';
import type { Db, Fenced } from '../store';
import type { IndexAddress } from './generations';

const named = ({ address, indexName }: Omit<IndexAddress, 'pipelineId'>): ReturnType<typeof and> =>
  and(eq(indexOwners.address, address), eq(indexOwners.indexName, indexName));

/** Reserves the name for the pipeline, and tells whether the documents under it are the pipeline's own. */
export async function claimIndex(db: Db, index: IndexAddress): Promise<{ written: boolean }> {
  const { pipelineId, address, indexName } = index;
  const ours = eq(indexOwners.pipelineId, pipelineId);
  const [claim] = await db
    .insert(indexOwners)
    .values({ pipelineId, address, indexName })
    .onConflictDoUpdate({
      target: [indexOwners.address, indexOwners.indexName],
      set: { pipelineId, mapped: true, written: sql`${indexOwners.written} and ${ours}` },
      setWhere: sql`${ours} or not ${indexOwners.mapped}`,
    })
    .returning({ written: indexOwners.written });
  if (claim) return claim;
  const { code, message, remedy } = ownedElsewhere(indexName, (await findIndexOwner(db, index))?.name);
  throw new IndexloomError(code, message, { remedy });
}

/** The pipeline that last claimed the name. */
export async function findIndexOwner(
  db: Db,
  index: Omit<IndexAddress, 'pipelineId'>,
): Promise<{ id: string; name: string; mapped: boolean; written: boolean } | undefined> {
  const [owner] = await db
    .select({ id: pipelines.id, name: pipelines.name, mapped: indexOwners.mapped, written: indexOwners.written })
    .from(indexOwners)
    .innerJoin(pipelines, eq(pipelines.id, indexOwners.pipelineId))
    .where(named(index));
  return owner;
}

export async function markIndexWritten(db: Fenced, index: IndexAddress): Promise<void> {
  await db.update(indexOwners).set({ written: true }).where(named(index));
}

/** Frees the names that the pipeline no longer maps. */
export async function keepOnlyIndexes(db: Fenced, pipelineId: string, kept: IndexAddress[]): Promise<void> {
  const addresses = textArray(kept.map((index) => index.address));
  const names = textArray(kept.map((index) => index.indexName));
  await db
    .update(indexOwners)
    .set({ mapped: sql`(address, index_name) in (select * from unnest(${addresses}, ${names}))` })
    .where(eq(indexOwners.pipelineId, pipelineId));
}
