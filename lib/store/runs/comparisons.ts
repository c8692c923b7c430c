import { and, eq, gt, sql } from 'drizzle-orm';
import { comparisons, drift } from '../schema/runs';
import { textArray } from '../sql';
import type { Db, Fenced } from '../store';

export type ComparisonScope = Pick<typeof comparisons.$inferSelect, 'runId' | 'scope'>;
export type Mismatch = typeof comparisons.$inferSelect;

const inScope = ({ runId, scope }: ComparisonScope): ReturnType<typeof and> =>
  and(eq(comparisons.runId, runId), eq(comparisons.scope, scope));

/** In place of a hash, for an id of which a routed index has two copies. It matches no document. */
const TWICE = 'twice';

export async function noteIndexed(
  db: Db,
  { runId, scope }: ComparisonScope,
  found: { id: string; hash: string }[],
): Promise<void> {
  const hashes = new Map<string, string>();
  for (const { id, hash } of found) hashes.set(id, hashes.has(id) ? TWICE : hash);
  await db.execute(sql`
    insert into ${comparisons} (run_id, scope, document_id, indexed_hash)
    select ${runId}, ${scope}, * from unnest(${textArray([...hashes.keys()])}, ${textArray([...hashes.values()])})
    on conflict (run_id, scope, document_id) do update set indexed_hash = ${TWICE}`);
}

/** Crosses out the documents that the index has as they are, and keeps the others. Gives the ids of those. */
export async function noteBuilt(
  db: Db,
  { runId, scope }: ComparisonScope,
  entry: string,
  built: { id: string; key: string; hash: string }[],
): Promise<Set<string>> {
  const columns = (['id', 'key', 'hash'] as const).map((column) => textArray(built.map((one) => one[column])));
  const { rows } = await db.execute<{ id: string }>(sql`
    with built as (select distinct on (id) * from unnest(${sql.join(columns, sql`, `)}) as built (id, key, hash)),
    matched as (
      -- By a probe for each, since a join would be planned for the empty table that this usually is.
      delete from ${comparisons} where ctid = any(array(
        select same.ctid from built, lateral (
          select ctid from ${comparisons}
          where run_id = ${runId} and scope = ${scope} and document_id = built.id and indexed_hash = built.hash offset 0) same))
      returning document_id)
    insert into ${comparisons} (run_id, scope, document_id, entry, key, source_hash)
    select ${runId}, ${scope}, id, ${entry}, key, hash from built where id not in (select document_id from matched)
    on conflict (run_id, scope, document_id) do update
      set entry = excluded.entry, key = excluded.key, source_hash = excluded.source_hash
    returning document_id as id`);
  return new Set(rows.map(({ id }) => id));
}

export async function* readMismatches(db: Db, scope: ComparisonScope, pageSize: number): AsyncIterable<Mismatch[]> {
  for (let after: string | undefined; ;) {
    const page = await db
      .select()
      .from(comparisons)
      .where(and(inScope(scope), after === undefined ? undefined : gt(comparisons.documentId, after)))
      .orderBy(comparisons.documentId)
      .limit(pageSize);
    if (page.length === 0) return;
    yield page;
    after = page.at(-1)?.documentId;
  }
}

export async function clearComparison(db: Db, scope: ComparisonScope): Promise<void> {
  await db.delete(comparisons).where(inScope(scope));
}

export async function recordDrift(db: Fenced, findings: (typeof drift.$inferInsert)[]): Promise<void> {
  if (findings.length > 0) await db.insert(drift).values(findings);
}

export async function clearDrift(db: Fenced, runId: number, destination: string, entries: string[]): Promise<void> {
  await db
    .delete(drift)
    .where(and(eq(drift.runId, runId), eq(drift.destination, destination), sql`${drift.entry} in ${entries}`));
}
