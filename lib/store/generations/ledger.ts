// The ledger says what the engine holds for a generation. Its one rule: a hash is erased before its document is sent,
// and written again only when the engine has confirmed it. So after a crash or a lost reply it may know too little, and
// never says anything untrue. Statements that lock several rows take them in the order of their ids.
import { and, count, eq, inArray, isNull, sql, type SQL } from 'drizzle-orm';
import { union } from 'es-toolkit';
import type { Key } from '@/lib/model/documents/document';
import type { WriteCause } from '@/lib/model/runs/patrol';
import type { Hashed } from '@/lib/sources/feed';
import { generations, ledger } from '../schema/generations';
import { APP_SCHEMA } from '../schema/namespace';
import { textArray } from '../sql';
import type { Db, Fenced } from '../store';
import { isUniqueViolation } from '../unique-name';

const SWEPT_AT_ONCE = 10_000;

/**
 * Differs after whatever could have taken the ledger back in time: a restore, a copy, a failover, or the restart that
 * a return to a disk snapshot needs.
 */
export const LEDGER_STAMP = sql<string>`concat_ws(' ', extract(epoch from pg_postmaster_start_time()),
  current_database(), pg_relation_filenode(${sql.raw(`'${APP_SCHEMA}.ledger'`)}))`;

export interface LedgerScope {
  generationId: number;
  runId: number;
  entry: string;
}

/** A delete has no hash, and neither has a document that may be overtaken by a late write. */
export interface Recorded {
  id: string;
  key: Key;
  hash?: string;
  cause: WriteCause;
}

function rowsOf(documents: Recorded[]): SQL {
  const [ids, keys, hashes, causes] = (['id', 'key', 'hash', 'cause'] as const).map((column) =>
    textArray(documents.map((document) => document[column] ?? null)),
  );
  return sql`unnest(${ids}, ${keys}, ${hashes}::uuid[], ${causes}) with ordinality as given (id, key, hash, cause, position)`;
}

/** A probe for each row. The table's statistics know nothing of a new generation, so a join might scan all of it. */
function entryOf(generationId: number): SQL {
  return sql`lateral (select hash, at from ${ledger} where generation_id = ${generationId} and document_id = given.id offset 0) entry`;
}

function upsert({ generationId, runId, entry }: LedgerScope, hash: SQL, rows: SQL): SQL {
  return sql`
    insert into ${ledger} as known (generation_id, run_id, entry, document_id, key, hash, cause)
    select distinct on (id collate "C") ${generationId}::bigint, ${runId}::bigint, ${entry}::text, id, key, ${hash}, cause
    from ${rows} order by id collate "C"
    on conflict (generation_id, document_id) do update
      set hash = excluded.hash, key = excluded.key, entry = excluded.entry, run_id = excluded.run_id, cause = excluded.cause, at = now()`;
}

export interface Belief {
  /** False sends everything. */
  hashes: boolean;
  /** Whether a document that the ledger lacks is known not to be in the index. */
  absence: boolean;
}

/** Gives the positions of the writes that would change the index, having erased their hashes. */
export async function beginWrites(db: Db, scope: LedgerScope, writes: Recorded[], belief: Belief): Promise<number[]> {
  if (writes.length === 0) return [];
  const believed = sql`(select ledger_stamp = ${LEDGER_STAMP} from ${generations} where id = ${scope.generationId})`;
  const { rows } = await db.execute<{ positions: number[] | null }>(sql`
    with needed as (
      select given.* from ${rowsOf(writes)} left join ${entryOf(scope.generationId)} on true
      where (${belief.hashes} and ${believed}
        and (entry.hash = given.hash or (given.hash is null and entry.at is null and ${belief.absence}))) is not true
    ), erased as (${upsert(scope, sql`null::uuid`, sql`needed`)})
    select array_agg(position::int - 1 order by position) as positions from needed`);
  return rows[0]!.positions ?? [];
}

/** Records what the engine has confirmed. */
export async function recordWrites(db: Fenced, scope: LedgerScope, documents: Recorded[]): Promise<void> {
  if (documents.length > 0) await db.execute(upsert(scope, sql`hash`, rowsOf(documents)));
}

/** Says only that the engine may hold anything under these ids, so that their next delivery is not skipped. */
export async function eraseHashes(db: Db, scope: LedgerScope, documents: Omit<Recorded, 'hash'>[]): Promise<void> {
  if (documents.length > 0) await db.execute(upsert(scope, sql`null::uuid`, rowsOf(documents)));
}

/** `recordWrites` for a load, whose documents are nearly always new. A plain insert takes half the time. */
export async function recordLoaded(db: Fenced, scope: LedgerScope, documents: Hashed[]): Promise<void> {
  if (documents.length === 0) return;
  // A key is JSON, so it has no line break, and neither list needs escaping.
  const lines = (column: 'key' | 'hash'): SQL =>
    sql`string_to_array(${documents.map((one) => one[column]).join('\n')}, chr(10))`;
  const insert = sql`
    insert into ${ledger} (generation_id, run_id, entry, cause, document_id, key, hash)
    select ${scope.generationId}, ${scope.runId}, ${scope.entry}, 'load', unnest(${textArray(documents.map(({ id }) => id))}),
      unnest(${lines('key')}), unnest(${lines('hash')}::uuid[])`;
  await db
    .transaction((savepoint) => savepoint.execute(insert))
    .catch((error: unknown) => {
      if (!isUniqueViolation(error)) throw error;
      return recordWrites(
        db,
        scope,
        documents.map((document) => ({ ...document, cause: 'load' })),
      );
    });
}

/** Records documents that a read-back found to be right, but for those that have been touched since it began. */
export async function recordFound(db: Fenced, scope: LedgerScope, documents: Recorded[], since: Date): Promise<void> {
  if (documents.length === 0) return;
  await db.execute(
    sql`${upsert(scope, sql`hash`, rowsOf(documents))} where known.hash <> excluded.hash and known.at < ${since}`,
  );
}

/** Records that the engine holds something under these ids, where the ledger knew nothing of them. */
export async function recordPresent(
  db: Fenced,
  scope: LedgerScope,
  documents: Omit<Recorded, 'hash'>[],
): Promise<void> {
  if (documents.length > 0) await db.execute(sql`${upsert(scope, sql`null::uuid`, rowsOf(documents))} where false`);
}

/** Forgets the documents that a read-back found in the index and that no row stood for. */
export async function forgetFoundExtras(db: Fenced, generationId: number): Promise<void> {
  await db
    .delete(ledger)
    .where(and(eq(ledger.generationId, generationId), eq(ledger.cause, 'found'), isNull(ledger.hash)));
}

/** For a rebuild in place: what its predecessor wrote is still in the index, and is now its own to write or delete. */
export async function inheritLedger(db: Fenced, from: number, to: number): Promise<void> {
  await db.update(ledger).set({ generationId: to, hash: null }).where(eq(ledger.generationId, from));
}

function hasId(generationId: number, ids: string[]): SQL {
  return sql`ctid = any(array(
    select locked.ctid from (select distinct id collate "C" as id from unnest(${textArray(ids)}) id order by 1) given,
      lateral (select ctid from ${ledger} where generation_id = ${generationId} and document_id = given.id for update) locked))`;
}

export async function recordDeletes(db: Fenced, generationId: number, ids: string[]): Promise<void> {
  if (ids.length > 0) await db.execute(sql`delete from ${ledger} where ${hasId(generationId, ids)}`);
}

export interface Differences<Seen> {
  differing: Seen[];
  /** How many of the documents were in the ledger, untouched, at `since`. */
  known: number;
}

export async function compareWithLedger<Seen extends Hashed>(
  db: Db,
  generationId: number,
  seen: Seen[],
  since: Date,
): Promise<Differences<Seen>> {
  const [ids, hashes] = [textArray(seen.map(({ id }) => id)), textArray(seen.map(({ hash }) => hash))];
  const { rows } = await db.execute<{ known: number; positions: number[] | null }>(sql`
    select count(*) filter (where at < ${since})::int as known,
      array_agg(position::int) filter (where entry.hash is distinct from given.hash) as positions
    from unnest(${ids}, ${hashes}::uuid[]) with ordinality as given (id, hash, position)
    left join ${entryOf(generationId)} on true`);
  const differing = (rows[0]!.positions ?? []).map((position) => seen[position - 1]!);
  // A text that has lost its end may still give the same passages, only fewer.
  const beyond = seen.flatMap(({ next }) => next ?? []);
  const surplus = beyond.length > 0 ? await touchedAt(db, generationId, beyond) : new Map();
  return {
    known: rows[0]!.known,
    differing: union(
      differing,
      seen.filter(({ next }) => surplus.has(next)),
    ),
  };
}

/** The passages that the ledger has of some rows, each given with the id that it would have unsplit. */
export async function findPassages(
  db: Db,
  generationId: number,
  rows: Pick<Hashed, 'id' | 'key'>[],
): Promise<Pick<Hashed, 'id' | 'key'>[]> {
  const [ids, keys] = [textArray(rows.map(({ id }) => id)), textArray(rows.map(({ key }) => key))];
  // A colon is the character after 9.
  const found = await db.execute<{ id: string; key: Key }>(sql`
    select document_id as id, given.key from unnest(${ids}, ${keys}) given (id, key), lateral (
      select document_id from ${ledger}
      where generation_id = ${generationId} and document_id >= given.id || '_0' and document_id < given.id || '_:' offset 0) passage
    where substr(document_id, length(given.id) + 2) ~ '^[0-9]+$'`);
  return found.rows;
}

/** For each of the ids that the ledger has: when it was last touched. */
export async function touchedAt(db: Db, generationId: number, ids: string[]): Promise<Map<string, number>> {
  const { rows } = await db.execute<{ id: string; ms: number }>(sql`
    select id, extract(epoch from at)::float8 * 1000 as ms from unnest(${textArray(ids)}) given (id), ${entryOf(generationId)}`);
  return new Map(rows.map(({ id, ms }) => [id, ms]));
}

/** The engine should hold at least `confirmed` documents of a generation, and at most `all`. */
export type LedgerCounts = Record<'confirmed' | 'all', number>;

export async function countLedger(db: Db, generationId: number, entries?: string[]): Promise<LedgerCounts> {
  const [counts] = await db
    .select({ confirmed: count(ledger.hash), all: count() })
    .from(ledger)
    .where(and(eq(ledger.generationId, generationId), entries && inArray(ledger.entry, entries)));
  return counts!;
}

export async function* readLedger(
  db: Db,
  generationId: number,
  pageSize: number,
): AsyncIterable<{ id: string; key: Key; entry: string }[]> {
  for (let after = ''; ;) {
    const { rows } = await db.execute<{ id: string; key: Key; entry: string }>(sql`
      select document_id as id, key, entry from ${ledger}
      where (generation_id, document_id) > (${generationId}, ${after}) and generation_id <= ${generationId}
      order by generation_id, document_id limit ${pageSize}`);
    if (rows.length === 0) return;
    yield rows;
    after = rows.at(-1)!.id;
  }
}

export async function findInLedger(
  db: Db,
  generationId: number,
  id: string,
): Promise<typeof ledger.$inferSelect | undefined> {
  const [row] = await db
    .select()
    .from(ledger)
    .where(and(eq(ledger.generationId, generationId), eq(ledger.documentId, id)));
  return row;
}

/** Deletes the rows of generations that are gone, in short statements that lock nothing that a run needs. */
export async function sweepLedger(db: Db, signal?: AbortSignal): Promise<void> {
  const { rows } = await db.execute<{ id: string }>(sql`
    with recursive present (id) as (
      select min(generation_id) from ${ledger}
      union all select (select min(generation_id) from ${ledger} where generation_id > id) from present where id is not null)
    select id from present where id is not null and not exists (select from ${generations} where id = present.id)`);
  for (const { id } of rows) {
    for (let after: string | null = ''; after !== null && !signal?.aborted;) {
      const swept: { rows: { last: string | null }[] } = await db.execute<{ last: string | null }>(sql`
        with gone as (
          delete from ${ledger} where ctid = any(array(
            select ctid from ${ledger} where (generation_id, document_id) >= (${id}, ${after}) and generation_id <= ${id}
            order by generation_id, document_id limit ${SWEPT_AT_ONCE} for update skip locked))
          returning document_id)
        select max(document_id) as last from gone`);
      after = swept.rows[0]!.last;
    }
  }
}

/** The source key and the entry behind each of the ids that the ledger has. */
export async function keysOfIds(
  db: Db,
  generationId: number,
  ids: string[],
): Promise<Map<string, { key: Key; entry: string }>> {
  const { rows } = await db.execute<{ id: string; key: Key; entry: string }>(sql`
    select id, key, entry from unnest(${textArray(ids)}) given (id),
      lateral (select key, entry from ${ledger} where generation_id = ${generationId} and document_id = given.id offset 0) known
    where key <> ''`);
  return new Map(rows.map(({ id, ...known }) => [id, known]));
}
