import { and, count, desc, eq, inArray, isNull, lt, max, min, sql, type SQL } from 'drizzle-orm';
import type { PageQuery } from '@/lib/model/api/page';
import type { RejectionFilter } from '@/lib/model/api/rejections';
import type { Key } from '@/lib/model/documents/document';
import type { RejectionScope } from '../generations/rejections';
import { rejections, runs } from '../schema/runs';
import { hashOf } from '../sql';
import type { Db } from '../store';

const MAX_GROUPS = 200;

export type StoredRejection = typeof rejections.$inferSelect;
export type StoredGroup = Pick<StoredRejection, 'destination' | 'entry' | 'code' | 'field'> & {
  count: number;
  lastAt: Date;
  reason: string | null;
};

function matching(pipelineId: string, { runId, destination, entry, code, field }: RejectionFilter): SQL | undefined {
  const withoutField = code === undefined ? undefined : isNull(rejections.field);
  return and(
    eq(rejections.pipelineId, pipelineId),
    runId === undefined ? undefined : eq(rejections.runId, runId),
    destination === undefined ? undefined : eq(rejections.destination, destination),
    entry === undefined ? undefined : eq(rejections.entry, entry),
    code === undefined ? undefined : eq(rejections.code, code),
    field === undefined ? withoutField : eq(rejections.field, field),
  );
}

export function readRejectionGroups(db: Db, pipelineId: string, filter: RejectionFilter): Promise<StoredGroup[]> {
  const { destination, entry, code, field, at, reason } = rejections;
  return db
    .select({ destination, entry, code, field, count: count(), lastAt: max(at) as SQL<Date>, reason: min(reason) })
    .from(rejections)
    .where(matching(pipelineId, filter))
    .groupBy(destination, entry, code, field)
    .orderBy(desc(count()), destination, entry, code, field)
    .limit(MAX_GROUPS);
}

/** Newest first, and one more than the limit. */
export function readRejections(
  db: Db,
  pipelineId: string,
  query: RejectionFilter & PageQuery,
): Promise<StoredRejection[]> {
  return db
    .select()
    .from(rejections)
    .where(and(matching(pipelineId, query), query.cursor === undefined ? undefined : lt(rejections.id, query.cursor)))
    .orderBy(desc(rejections.id))
    .limit(query.limit + 1);
}

/** The newest run that rejected one of these documents, or any of the pipeline's. */
export async function lastRejectingRunId(db: Db, pipelineId: string, ids?: number[]): Promise<number | undefined> {
  const [last] = await db
    .select({ runId: max(rejections.runId) })
    .from(rejections)
    .innerJoin(runs, eq(runs.id, rejections.runId))
    .where(and(eq(rejections.pipelineId, pipelineId), ids && inArray(rejections.id, ids)));
  return last?.runId ?? undefined;
}

export async function findRejection(db: Db, scope: RejectionScope, key: Key): Promise<StoredRejection | undefined> {
  const [rejection] = await db
    .select()
    .from(rejections)
    .where(and(matching(scope.pipelineId, scope), eq(rejections.keyHash, hashOf(sql`${key}`))));
  return rejection;
}
