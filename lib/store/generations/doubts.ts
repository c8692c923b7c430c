// A request that timed out may be applied much later, by an engine or a proxy, over a newer write.
import { sql, type SQL } from 'drizzle-orm';
import type { Key } from '@/lib/model/documents/document';
import { doubts, ledger } from '../schema/generations';
import { bigintArray, textArray } from '../sql';
import type { Db, Fenced } from '../store';
import type { Generation, IndexAddress } from './generations';

export type Doubt = Pick<typeof doubts.$inferSelect, 'entry' | 'key' | 'round'> & { id: string };

function ofTheIndex({ pipelineId, address, indexName }: IndexAddress): SQL {
  return sql`pipeline_id = ${pipelineId} and address = ${address} and index_name = ${indexName}`;
}

async function record(db: Db, { pipelineId, address, indexName }: IndexAddress, rows: SQL): Promise<void> {
  await db.execute(sql`
    insert into ${doubts} (pipeline_id, address, index_name, document_id, entry, key)
    select distinct on (id) ${pipelineId}::uuid, ${address}::text, ${indexName}::text, id, entry, key
    from (${rows}) given (id, entry, key) where id <> '' and key <> '' order by id
    on conflict (pipeline_id, address, index_name, document_id) do update set at = now(), round = 0`);
}

export function recordDoubts(
  db: Db,
  index: IndexAddress,
  entry: string,
  sent: { id: string; key: Key }[],
): Promise<void> {
  const [ids, keys] = [textArray(sent.map(({ id }) => id)), textArray(sent.map(({ key }) => key))];
  return record(db, index, sql`select id, ${entry}::text, key from unnest(${ids}, ${keys}) sent (id, key)`);
}

/** For a worker that takes over: whatever the ledger has no hash for may have been on its way. */
export function doubtUnconfirmed(db: Db, generation: Generation): Promise<void> {
  return record(
    db,
    generation,
    sql`select document_id, entry, key from ${ledger} where generation_id = ${generation.id} and hash is null`,
  );
}

function isDue(delaysMs: number[]): SQL {
  return sql`at + (${bigintArray(delaysMs)})[round + 1] * interval '1 millisecond' <= now()`;
}

export async function readDueDoubts(db: Db, index: IndexAddress, delaysMs: number[], limit: number): Promise<Doubt[]> {
  const { rows } = await db.execute<Doubt>(sql`
    select document_id as id, entry, key, round from ${doubts} where ${ofTheIndex(index)} and ${isDue(delaysMs)} limit ${limit}`);
  return rows;
}

/** Moves them past every round that is due, and forgets those that have had their last. */
export async function advanceDoubts(db: Fenced, index: IndexAddress, delaysMs: number[], ids: string[]): Promise<void> {
  const chosen = sql`${ofTheIndex(index)} and document_id = any(${textArray(ids)})`;
  await db.execute(sql`
    update ${doubts} set round = (
      select count(*) from unnest(${bigintArray(delaysMs)}) ms where at + ms * interval '1 millisecond' <= now())
    where ${chosen}`);
  await db.execute(sql`delete from ${doubts} where ${chosen} and round >= ${delaysMs.length}`);
}

/** Those of indexes that no run follows. */
export async function forgetOldDoubts(db: Db): Promise<void> {
  await db.delete(doubts).where(sql`at < now() - interval '7 days'`);
}
