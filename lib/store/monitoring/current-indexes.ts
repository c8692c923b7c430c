import { and, eq, getTableColumns, inArray, sql } from 'drizzle-orm';
import { omit } from 'es-toolkit';
import type { Generation } from '../generations/generations';
import { generations, indexOwners } from '../schema/generations';
import type { Db } from '../store';

export type CurrentIndex = Omit<Generation, 'plan'> & { entries: { name: string; key: string[] }[] };

const entries = sql<CurrentIndex['entries']>`(
  select json_agg(json_build_object('name', entry -> 'name', 'key', coalesce(entry -> 'key', '[]')))
  from json_array_elements(${generations.plan} -> 'entries') entry)`;

/** The generations that searches reach, but for indexes that their pipeline has since given up. */
export function currentIndexes(db: Db, pipelineIds: string[]): Promise<CurrentIndex[]> {
  return db
    .select({ ...omit(getTableColumns(generations), ['plan']), entries })
    .from(generations)
    .leftJoin(
      indexOwners,
      and(eq(indexOwners.address, generations.address), eq(indexOwners.indexName, generations.indexName)),
    )
    .where(
      and(
        inArray(generations.pipelineId, pipelineIds),
        eq(generations.state, 'current'),
        sql`(${indexOwners.mapped} and ${indexOwners.pipelineId} = ${generations.pipelineId}) is not false`,
      ),
    )
    .orderBy(generations.indexName, generations.destination);
}

export async function readPlan(db: Db, generationId: number): Promise<Generation['plan'] | undefined> {
  const [row] = await db.select({ plan: generations.plan }).from(generations).where(eq(generations.id, generationId));
  return row?.plan;
}
