import { and, eq, getTableColumns, inArray, isNull, lt } from 'drizzle-orm';
import { pick } from 'es-toolkit';
import type { HealthFacts } from '@/lib/model/monitoring/health';
import type { Declined, ReleaseAction, ReleaseRequest, TestResult } from '@/lib/model/runs/release';
import { getPipeline } from '../pipelines/pipelines';
import { auditEvents } from '../schema/access';
import { generations } from '../schema/generations';
import { rejections } from '../schema/runs';
import { NOW } from '../sql';
import type { Db } from '../store';
import { abandonGenerations, isGeneration, ofIndex, type Generation } from './generations';
import { markForPass } from './marks';

/** Who is named for what the gates decide by themselves. */
const AUTOMATIC = 'Indexloom';

/** Puts a step of a release into the audit log, which is where the timeline finds it too. */
export async function recordRelease(
  db: Db,
  pipelineId: string,
  action: ReleaseAction,
  detail: string,
  actor = AUTOMATIC,
): Promise<void> {
  const { name } = await getPipeline(db, pipelineId);
  await db
    .insert(auditEvents)
    .values({ actor, action: `release.${action}`, subject: name, subjectId: pipelineId, detail });
}

/** False when the generation is no longer in the state in which the user saw it. */
export async function requestServing(db: Db, { id, state }: Generation, request: ReleaseRequest): Promise<boolean> {
  const { rowCount } = await db
    .update(generations)
    .set({ request })
    .where(and(isGeneration(id), eq(generations.state, state)));
  return rowCount === 1;
}

/** Gives up a held release. `declined` keeps runs from building that version again. False if it has begun to serve. */
export async function discardHeld(db: Db, held: Generation, declined: Declined | null): Promise<boolean> {
  if ((await abandonGenerations(db, and(isGeneration(held.id), eq(generations.state, 'held')))).length === 0)
    return false;
  const serving = and(ofIndex(held), eq(generations.state, 'current'))!;
  await db.update(generations).set({ declined }).where(serving);
  // Its rejections may have taken the place of those of the index that serves.
  const { rowCount } = await db.delete(rejections).where(eq(rejections.generationId, held.id));
  if (rowCount) await markForPass(db, serving, 'A release that had rejected documents was discarded.');
  return true;
}

/** A user may run the tests too, so this asks for no lease. */
export async function recordTests(db: Db, id: number, results: TestResult[]): Promise<void> {
  await db
    .update(generations)
    .set({ tests: { at: new Date().toISOString(), results } })
    .where(isGeneration(id));
}

/** Gives up the previous indexes whose time is over, and lists all that await dropping. */
export async function generationsToDrop(db: Db): Promise<Generation[]> {
  await abandonGenerations(
    db,
    and(eq(generations.state, 'previous'), lt(generations.keepUntil, NOW), isNull(generations.request)),
  );
  return db.select().from(generations).where(eq(generations.state, 'dropping'));
}

export async function forgetDropped(db: Db, id: number): Promise<void> {
  await db.delete(generations).where(and(isGeneration(id), eq(generations.state, 'dropping')));
}

export function heldReleases(
  db: Db,
  pipelineIds: string[],
): Promise<(HealthFacts['held'][number] & { pipelineId: string })[]> {
  return db
    .select(pick(getTableColumns(generations), ['pipelineId', 'indexName', 'destination', 'version', 'verdict']))
    .from(generations)
    .where(and(inArray(generations.pipelineId, pipelineIds), eq(generations.state, 'held')))
    .orderBy(generations.id);
}
