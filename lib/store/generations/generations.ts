import { and, eq, inArray, isNull, ne, notInArray, sql, type SQL } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { entryName } from '@/lib/model/definition/pipeline';
import { countOf } from '@/lib/model/format';
import { Interruption } from '@/lib/model/runs/interruption';
import type { GenerationState, Successor } from '@/lib/sync/generation/lifecycle';
import { whileHeld, type Lease } from '../runs/lifecycle';
import { logEvent } from '../runs/log';
import { generations, pendingKeys } from '../schema/generations';
import { rejections } from '../schema/runs';
import { fromNow, NOW } from '../sql';
import type { Db } from '../store';
import { LEDGER_STAMP } from './ledger';
import { markForPass, REBUILD_REQUESTED } from './marks';

export type Generation = typeof generations.$inferSelect;

/** One index on one server, as one pipeline uses it. */
export type IndexAddress = Pick<Generation, 'pipelineId' | 'address' | 'indexName'>;

export function ofIndex({ pipelineId, address, indexName }: IndexAddress): SQL {
  return sql`${generations.pipelineId} = ${pipelineId} and ${generations.address} = ${address} and ${generations.indexName} = ${indexName}`;
}

export function isGeneration(id: number): SQL {
  return eq(generations.id, id);
}

/** The generations that were built together, since their indexes refer to each other. Most are alone. */
export function ofSet({ runId, token }: Generation): SQL {
  return and(ofRun(runId), eq(generations.token, token))!;
}

export function ofRun(runId: number): SQL {
  return eq(generations.runId, runId);
}

/** Those that a run has begun, and not brought as far as the gates' verdict. */
export function unfinishedOf(runId: number): SQL {
  return and(ofRun(runId), inArray(generations.state, ['preparing', 'loading', 'loaded']))!;
}

/** Kept beside the index that serves, where no search reaches it. */
export const isAside = inArray(generations.state, ['held', 'previous', 'dropping']);

export function generationsOfPipeline(db: Db, pipelineId: string): Promise<Generation[]> {
  return db.select().from(generations).where(eq(generations.pipelineId, pipelineId)).orderBy(generations.id);
}

export function generationsOfIndex(db: Db, index: IndexAddress): Promise<Generation[]> {
  return db.select().from(generations).where(ofIndex(index)).orderBy(generations.id);
}

export function generationsOfRun(db: Db, runId: number): Promise<Generation[]> {
  return db.select().from(generations).where(ofRun(runId)).orderBy(generations.id);
}

export async function currentGeneration(db: Db, index: IndexAddress): Promise<Generation | undefined> {
  return (await generationsOfIndex(db, index)).find(({ state }) => state === 'current');
}

/** Begins a generation, in place of those that it makes useless. */
export function beginGeneration(
  db: Db,
  lease: Lease,
  values: Omit<typeof generations.$inferInsert, 'state'>,
  replaced: Generation[],
): Promise<Generation> {
  return whileHeld(db, lease, async (tx) => {
    await tx.delete(generations).where(
      inArray(
        generations.id,
        replaced.map(({ id }) => id),
      ),
    );
    const [generation] = await tx
      .insert(generations)
      .values({ ...values, state: 'preparing', ledgerStamp: LEDGER_STAMP })
      .returning();
    return generation!;
  });
}

export type Amendment = Partial<
  Pick<
    Generation,
    | 'runId'
    | 'cursors'
    | 'origin'
    | 'fingerprint'
    | 'warnings'
    | 'loss'
    | 'unfollowed'
    | 'progress'
    | 'comparison'
    | 'documents'
    | 'countedAt'
    | 'strangers'
    | 'keptSettings'
    | 'settingsDrift'
    | 'verdict'
    | 'request'
    | 'swap'
    | 'tuning'
    | 'declined'
    | 'tests'
    | 'loadMs'
  >
>;

/**
 * Every change of a generation's state but giving it up. It throws if the lease is lost, and starts the work over if the
 * generation is no longer in the state that the caller saw.
 */
export function transition<From extends GenerationState>(
  db: Db,
  lease: Lease,
  id: number,
  from: From,
  to: Successor<From>,
  change: Amendment = {},
): Promise<void> {
  return whileHeld(db, lease, async (tx) => {
    const [generation] = await tx
      .select()
      .from(generations)
      .where(and(isGeneration(id), eq(generations.state, from)))
      .for('no key update');
    if (!generation) throw new Interruption('restart');
    const serving = to === 'current' ? await replaceOthers(tx, generation) : {};
    await tx
      .update(generations)
      .set({ ...change, ...serving, state: to })
      .where(isGeneration(id));
  });
}

/** Deals with the index's other generations, and with what they rejected. Gives what changes as this one begins to serve. */
async function replaceOthers(tx: Db, generation: Generation): Promise<PgUpdateSetSource<typeof generations>> {
  const { id, pipelineId, destination, plan, loss, rebuildReason, passReason, swap, request } = generation;
  const ofState = (...states: GenerationState[]): SQL =>
    and(ofIndex(generation), ne(generations.id, id), inArray(generations.state, states))!;
  // A rebuild of the same mapping leaves the previous index as it is.
  await abandonGenerations(
    tx,
    ofState('preparing', 'loading', 'loaded', 'held', ...(swap?.isRelease ? ['previous' as const] : [])),
  );
  if (swap?.keepMs) {
    const aside = {
      stagingName: swap.outgoing,
      keepUntil: fromNow(swap.keepMs),
      replacedBy: request?.restoredAs ?? generation.version,
    };
    const cleared = { request: null, declined: null, tunedFrom: null, tests: null, progress: null };
    const rebuildReason = sql`nullif(rebuild_reason, ${REBUILD_REQUESTED})`;
    await tx
      .update(generations)
      .set({ ...aside, ...cleared, rebuildReason, state: 'previous' })
      .where(ofState('current'));
  } else await tx.delete(generations).where(ofState('current'));

  const ofEntries = and(
    eq(rejections.pipelineId, pipelineId),
    eq(rejections.destination, destination),
    inArray(rejections.entry, plan.entries.map(entryName)),
  );
  const { rowCount } = await tx.delete(rejections).where(and(ofEntries, ne(rejections.generationId, id)));
  if (rowCount) await tx.update(generations).set({ hasRejected: true }).where(ofState('previous'));
  if (generation.hasRejected) await markForPass(tx, isGeneration(id), 'It rejected documents while it did not serve.');
  // After a TRUNCATE during its load, the guard must still allow the pass that is owed. A user's consent ends here.
  const excuse = (rebuildReason ?? passReason) && loss === 'logged' ? loss : null;
  return { currentAt: NOW, loss: excuse, request: null, keepUntil: null, replacedBy: null, hasRejected: false };
}

/**
 * Gives up those of the generations that do not serve. It needs no lease: a run that was at work on one finds its state
 * changed, and a write to an index that has been dropped fails. Any process can then drop them.
 */
export async function abandonGenerations(db: Db, which: SQL | undefined): Promise<Generation[]> {
  const unused = and(which, notInArray(generations.state, ['current', 'swapping', 'dropping']));
  await db.delete(generations).where(and(unused, isNull(generations.stagingName)));
  return db.update(generations).set({ state: 'dropping', request: null }).where(unused).returning();
}

/** Moves the generation that serves to a version whose documents it already has. */
export async function adoptVersion(
  db: Db,
  lease: Lease,
  id: number,
  change: Amendment &
    Partial<Pick<Generation, 'plan' | 'version' | 'tunedFrom' | 'replacedBy' | 'rebuildReason' | 'columns'>>,
): Promise<void> {
  const settled = { tuning: null, declined: null, request: null };
  await whileHeld(db, lease, (tx) =>
    tx
      .update(generations)
      .set({ ...change, ...settled })
      .where(isGeneration(id)),
  );
}

export async function amendGeneration(db: Db, lease: Lease, id: number, change: Amendment): Promise<void> {
  await whileHeld(db, lease, (tx) => tx.update(generations).set(change).where(isGeneration(id)));
}

export async function forgetGeneration(db: Db, lease: Lease, id: number): Promise<void> {
  await whileHeld(db, lease, (tx) => tx.delete(generations).where(isGeneration(id)));
}

/** Only while no run of the pipeline is unfinished, since a run knows its destinations by name. */
export async function renameDestination(db: Db, pipelineId: string, from: string, to: string): Promise<void> {
  const named = and(
    eq(generations.pipelineId, pipelineId),
    eq(generations.destination, from),
    inArray(generations.state, ['current', 'held', 'previous', 'dropping']),
  );
  for (const { id, plan } of await db.select().from(generations).where(named)) {
    const destination = { ...plan.destination, connection: to };
    await db
      .update(generations)
      .set({ destination: to, plan: { ...plan, destination } })
      .where(isGeneration(id));
  }
  const rejectedBy = (name: string): SQL | undefined =>
    and(eq(rejections.pipelineId, pipelineId), eq(rejections.destination, name));
  // Any under the new name are left from a deleted connection, and would collide.
  await db.delete(rejections).where(rejectedBy(to));
  await db.update(rejections).set({ destination: to }).where(rejectedBy(from));
}

/** Call once the run has finished. It leaves the indexes that are complete, with the keys that they are still owed. */
export async function closeGenerationsOfRun(db: Db, runId: number): Promise<void> {
  await db.delete(generations).where(unfinishedOf(runId));
  const own = sql`${pendingKeys.generationId} in (select id from ${generations} where ${ofRun(runId)} and not ${isAside})`;
  const owed = await db.$count(pendingKeys, and(own, isNull(pendingKeys.repeatAt)));
  if (owed === 0) return;
  const message = `${countOf(owed, 'changed document was', 'changed documents were')} not delivered. A repair or a load brings the index up to date.`;
  await logEvent(db, runId, 'warning', message);
}
