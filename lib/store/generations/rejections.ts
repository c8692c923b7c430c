import { randomUUID } from 'node:crypto';
import { and, gt, ne, sql, type SQL } from 'drizzle-orm';
import { chunk, uniqBy } from 'es-toolkit';
import type { Key, Rejection } from '@/lib/model/documents/document';
import { rejections } from '../schema/runs';
import { bigintArray, hashOf, hasKeyAmong, NOW, textArray } from '../sql';
import type { Db, Fenced } from '../store';

/** Enough to see what is wrong, without a table of huge documents filling the app's database. */
const MAX_DOCUMENT_LENGTH = 64_000;

export type RejectionScope = Pick<typeof rejections.$inferInsert, 'pipelineId' | 'destination' | 'entry'>;
type Origin = Pick<typeof rejections.$inferInsert, 'runId' | 'generationId' | 'earlierVersionStays'>;

export async function recordRejections(
  db: Fenced,
  scope: RejectionScope & Origin,
  rejected: Rejection[],
): Promise<void> {
  // Rows without a key have no identity, so each of their rejections stands alone.
  const identified = rejected.map((rejection) => ({ ...rejection, identity: rejection.key || randomUUID() }));
  for (const some of chunk(
    uniqBy(identified, (rejection) => rejection.identity),
    500,
  )) {
    const rows = some.map(({ identity, key, id, code, reason, field, document }) => ({
      ...scope,
      key,
      keyHash: hashOf(sql`${identity}`),
      documentId: id,
      code,
      reason: reason.replaceAll('\0', ''),
      field,
      document: document?.slice(0, MAX_DOCUMENT_LENGTH),
    }));
    await db
      .insert(rejections)
      .values(rows)
      .onConflictDoUpdate({
        target: [rejections.pipelineId, rejections.destination, rejections.entry, rejections.keyHash],
        set: {
          runId: scope.runId,
          generationId: sql`greatest(${rejections.generationId}, excluded.generation_id)`,
          earlierVersionStays: scope.earlierVersionStays,
          documentId: sql`excluded.document_id`,
          code: sql`excluded.code`,
          reason: sql`excluded.reason`,
          field: sql`excluded.field`,
          document: sql`excluded.document`,
          at: NOW,
        },
      });
  }
}

/** With `upToGeneration`, rejections by a newer generation stay: its index still lacks the document. */
export async function clearRejections(
  db: Fenced,
  scope: RejectionScope,
  keys: Key[],
  upToGeneration?: number,
): Promise<void> {
  await db.execute(sql`
    delete from ${rejections}
    where ${inScope(scope)} and ${hasKeyAmong(keys)}
      ${upToGeneration === undefined ? sql`` : sql`and generation_id <= ${upToGeneration}`}`);
}

export async function clearRejectionsOfGeneration(db: Fenced, generationId: number, entries: string[]): Promise<void> {
  await db.execute(
    sql`delete from ${rejections} where generation_id = ${generationId} and entry = any(${textArray(entries)})`,
  );
}

/** With `runId`, only those that this run has rejected. */
export async function rejectedAmong(db: Db, scope: RejectionScope, keys: Key[], runId?: number): Promise<Set<Key>> {
  const { rows } = await db.execute<{ key: Key }>(sql`
    select key from ${rejections}
    where ${inScope(scope)} and ${hasKeyAmong(keys)}
      ${runId === undefined ? sql`` : sql`and run_id = ${runId}`}`);
  return new Set(rows.map((row) => row.key));
}

function inScope({ pipelineId, destination, entry }: RejectionScope): SQL {
  return sql`pipeline_id = ${pipelineId} and destination = ${destination} and entry = ${entry}`;
}

export async function hasRejections(db: Db, scope: RejectionScope): Promise<boolean> {
  return (await db.select({ id: rejections.id }).from(rejections).where(inScope(scope)).limit(1)).length > 0;
}

/** Those of the documents that are rejected, and whether each has changed since a pass last saw it. */
export async function findRejected(
  db: Db,
  scope: RejectionScope,
  seen: { key: Key; hash: string }[],
): Promise<SeenRejection[]> {
  const [keys, hashes] = [textArray(seen.map(({ key }) => key)), textArray(seen.map(({ hash }) => hash))];
  const { rows } = await db.execute<SeenRejection>(sql`
    select listed.id::float8, seen.key, seen.hash, listed.hash is distinct from seen.hash as changed
    from unnest(${keys}, ${hashes}::uuid[]) seen (key, hash),
      lateral (select id, hash from ${rejections} where ${inScope(scope)} and key_hash = ${hashOf(sql`seen.key`)} offset 0) listed`);
  return rows;
}

export type SeenRejection = { id: number; key: Key; hash: string; changed: boolean };

export async function noteRejectedHashes(db: Fenced, seen: SeenRejection[]): Promise<void> {
  const [ids, hashes] = [bigintArray(seen.map(({ id }) => id)), textArray(seen.map(({ hash }) => hash))];
  await db.execute(sql`
    update ${rejections} listed set hash = seen.hash from unnest(${ids}, ${hashes}::uuid[]) seen (id, hash) where listed.id = seen.id`);
}

export async function* readRejectedKeys(db: Db, scope: RejectionScope, pageSize: number): AsyncIterable<Key[]> {
  for (let after = 0; ;) {
    const page = await db
      .select({ id: rejections.id, key: rejections.key })
      .from(rejections)
      .where(and(inScope(scope), gt(rejections.id, after), ne(rejections.key, '')))
      .orderBy(rejections.id)
      .limit(pageSize);
    if (page.length === 0) return;
    yield page.map(({ key }) => key);
    after = page.at(-1)!.id;
  }
}
