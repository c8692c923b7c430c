import { and, eq, inArray, notInArray, sql, type SQL } from 'drizzle-orm';
import { mapValues } from 'es-toolkit';
import { runs, runTargets, samples } from '../schema/runs';
import type { Db, Fenced } from '../store';
import { isHeld } from './lifecycle';

type Target = typeof runTargets.$inferSelect;

const COUNTERS = [
  'read',
  'written',
  'rejected',
  'deleted',
  'bytes',
  'sourceMs',
  'engineMs',
  'missing',
  'stale',
  'extra',
  'settings',
  'skipped',
  'mended',
] as const;
export type Counts = Partial<Pick<Target, (typeof COUNTERS)[number]>>;

/** Some entries of one run, in one destination. */
export interface TargetScope {
  runId: number;
  destination: string;
  entries: string[];
  /** Of the run's lease. */
  attempt: number;
}

const isTarget = ({ runId, destination, entries }: TargetScope): SQL | undefined =>
  and(eq(runTargets.runId, runId), eq(runTargets.destination, destination), inArray(runTargets.entry, entries));

const inScope = (scope: TargetScope): SQL | undefined =>
  and(isTarget(scope), isHeld({ id: scope.runId, attempt: scope.attempt }));

/** Makes the run's list of targets match. Those that it had already keep their counts. */
export async function declareTargets(
  db: Fenced,
  runId: number,
  targets: Pick<Target, 'destination' | 'entry' | 'indexName' | 'confirmed'>[],
): Promise<void> {
  const kept = await db
    .insert(runTargets)
    .values(targets.map((target) => ({ runId, ...target })))
    .onConflictDoUpdate({
      target: [runTargets.runId, runTargets.destination, runTargets.entry],
      set: {
        indexName: sql`excluded.index_name`,
        error: null,
        status: sql`case when ${runTargets.status} = 'succeeded' then 'succeeded' else 'running' end`,
      },
    })
    .returning({ id: runTargets.id });
  const ids = kept.map((target) => target.id);
  await db.delete(runTargets).where(and(eq(runTargets.runId, runId), notInArray(runTargets.id, ids)));
}

export function readTargets(db: Db, runId: number): Promise<Target[]> {
  return db.select().from(runTargets).where(eq(runTargets.runId, runId));
}

export async function updateTargets(db: Db, scope: TargetScope, change: Partial<Target>): Promise<void> {
  await db.update(runTargets).set(change).where(inScope(scope));
}

export function resetCounts(db: Db, scope: TargetScope): Promise<void> {
  return updateTargets(db, scope, Object.fromEntries(COUNTERS.map((counter) => [counter, 0])));
}

const sumsOf = (counts: Counts): Partial<Record<keyof Counts, SQL>> =>
  mapValues(counts, (amount, counter) => sql`${runTargets[counter]} + ${Math.round(amount ?? 0)}`);

export async function addCounts(db: Db, scope: TargetScope, counts: Counts): Promise<void> {
  await db.update(runTargets).set(sumsOf(counts)).where(inScope(scope));
}

/** Under the range's own lease, which lasts when the run changes hands. */
export async function addRangeCounts(tx: Fenced, scope: TargetScope, counts: Counts): Promise<void> {
  await tx.update(runTargets).set(sumsOf(counts)).where(isTarget(scope));
}

/** Expects `documents` more than have been read, since a live run's counts span all its loads. */
export async function expectDocuments(db: Db, scope: TargetScope, documents: number): Promise<void> {
  await db
    .update(runTargets)
    .set({ expected: sql`${runTargets.read} + ${Math.round(documents)}` })
    .where(inScope(scope));
}

export type LiveMeasures = Pick<typeof samples.$inferInsert, 'lagMs' | 'backlog' | 'retainedWalBytes'>;

export async function takeSample(
  db: Db,
  { id, pipelineId }: Pick<typeof runs.$inferSelect, 'id' | 'pipelineId'>,
  measures: LiveMeasures = {},
): Promise<void> {
  const total = (count: SQL): SQL => sql`(select coalesce(sum(${count}), 0) from ${runTargets} where run_id = ${id})`;
  const counts = { documents: total(sql`written + deleted`), skipped: total(sql`skipped`), mended: total(sql`mended`) };
  await db.insert(samples).values({ runId: id, pipelineId, ...counts, ...measures });
}

/** For a run that counts documents as it compares them: what it then did not send was unchanged. */
export async function countRestAsSkipped(db: Db, scope: TargetScope): Promise<void> {
  await db
    .update(runTargets)
    .set({ skipped: sql`greatest(read - written - rejected, 0)` })
    .where(inScope(scope));
}
