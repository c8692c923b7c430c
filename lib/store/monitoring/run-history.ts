import { and, desc, eq, gt, isNotNull, lt, sql } from 'drizzle-orm';
import type { PageQuery } from '@/lib/model/api/page';
import type { DriftKind, RunPhase } from '@/lib/model/runs/run';
import { drift, runEvents, runs, samples } from '../schema/runs';
import type { Db } from '../store';

const MAX_PHASES = 50;
const SAMPLES_FOR_RATE = 5;

export type RunEvent = typeof runEvents.$inferSelect;
export type Finding = typeof drift.$inferSelect;
export type Sample = typeof samples.$inferSelect;

/** Newest first, and one more than the limit. */
export function readEvents(db: Db, runId: number, { cursor, limit }: PageQuery): Promise<RunEvent[]> {
  return db
    .select()
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), cursor === undefined ? undefined : lt(runEvents.id, cursor)))
    .orderBy(desc(runEvents.id))
    .limit(limit + 1);
}

/** The last phases that the run entered, oldest first. */
export async function readPhases(db: Db, runId: number): Promise<{ phase: RunPhase; at: Date }[]> {
  const events = await db
    .select({ phase: runEvents.phase, at: runEvents.at })
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), isNotNull(runEvents.phase)))
    .orderBy(desc(runEvents.id))
    .limit(MAX_PHASES);
  return events.flatMap(({ phase, at }) => (phase ? { phase, at } : [])).reverse();
}

/** By phase, since the run was last queued. A phase that it is still in counts up to when it last entered that. */
export async function readPhaseTimes(db: Db, runId: number): Promise<Partial<Record<RunPhase, number>>> {
  const { rows } = await db.execute<{ phase: RunPhase; ms: number }>(sql`
    with entered as (select id, phase, at from ${runEvents} where run_id = ${runId} and phase is not null)
    select phase, round(extract(epoch from sum(coalesce(next, finished, at) - at)) * 1000)::float8 as ms
    from (
      select phase, at, lead(at) over (order by id) as next, (select finished_at from ${runs} where id = ${runId}) as finished
      from entered where id >= (select coalesce(max(id), 0) from entered where phase = 'queued')
    ) span group by phase`);
  return Object.fromEntries(rows.map(({ phase, ms }) => [phase, ms]));
}

/** Newest first. */
export function readLastSamples(db: Db, runId: number): Promise<Sample[]> {
  return db.select().from(samples).where(eq(samples.runId, runId)).orderBy(desc(samples.id)).limit(SAMPLES_FOR_RATE);
}

/** In the order found, and one more than the limit. */
export function readFindings(db: Db, runId: number, query: PageQuery & { kind?: DriftKind }): Promise<Finding[]> {
  const { cursor = 0, limit, kind } = query;
  return db
    .select()
    .from(drift)
    .where(and(eq(drift.runId, runId), gt(drift.id, cursor), kind && eq(drift.kind, kind)))
    .orderBy(drift.id)
    .limit(limit + 1);
}
