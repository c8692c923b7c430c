import { sql, type SQL } from 'drizzle-orm';
import type { Key } from '@/lib/model/documents/document';
import type { PendingCause } from '@/lib/model/runs/patrol';
import { generations, pendingKeys } from '../schema/generations';
import { rejections } from '../schema/runs';
import { bigintArray, hashOf, hasKeyAmong, textArray } from '../sql';
import type { Db, Fenced } from '../store';
import { isAside } from './generations';

// Every statement that locks several rows takes them in the order (generation, entry, hash), so none deadlock.

export interface PendingKey {
  position: number;
  /** New with every change, and never used twice. */
  revision: number;
  /** The row's `ctid` when it was read. If it has moved, the removal misses it and the key is delivered again. */
  place: string;
  entry: string;
  key: Key;
  cause: PendingCause;
}

/** A key that is pending for two causes keeps the more urgent. */
function upsert(rows: SQL): SQL {
  return sql`
    insert into ${pendingKeys} as pending (generation_id, entry, key, key_hash, changed_at, cause)
    select * from (${rows}) added order by 1, 2, 4
    on conflict (generation_id, entry, key_hash) do update set revision = excluded.revision, repeat_at = null,
      changed_at = case when pending.repeat_at is null then pending.changed_at else excluded.changed_at end,
      cause = case when pending.cause = 'change' or excluded.cause = 'comparison' then pending.cause else excluded.cause end`;
}

/** `which` is a condition on `generations`. One that has just been deleted is passed over. */
export async function addPending(
  db: Db,
  which: SQL,
  entry: string,
  keys: Key[],
  { changedAt, cause = 'change' }: { changedAt?: Date; cause?: PendingCause } = {},
): Promise<void> {
  if (keys.length === 0) return;
  await db.execute(
    upsert(sql`
      select generation.id, ${entry}::text, key, ${hashOf(sql`key`)}, least(${changedAt ?? null}::timestamptz, now()), ${cause}::text
      from (select id from ${generations} where ${which} for key share) generation,
        (select distinct unnest(${textArray(keys)}) as key) keys`),
  );
}

/** Makes the listed rejections of those generations' entries pending. */
export async function retryPending(db: Db, which: SQL, rejectionIds?: number[]): Promise<void> {
  await db.execute(
    upsert(sql`
      select generation.id, entry, key, key_hash, now(), 'change'
      from (select * from ${generations} where ${which} for key share) generation
      join ${rejections} rejection using (pipeline_id, destination)
      where key <> '' and entry in (select json_array_elements(plan -> 'entries') ->> 'name')
        ${rejectionIds ? sql`and rejection.id = any(${bigintArray(rejectionIds)})` : sql``}`),
  );
}

export interface PendingSelection {
  limit: number;
  /** Positions that are being delivered already. */
  except?: number[];
  only?: number[];
  after?: number;
  upTo?: number;
  /** Only keys that have changed since this revision. */
  since?: number;
  /** Only the keys of small changes, if there are any. */
  smallFirst?: boolean;
}

/** The oldest keys that are due. `repeat` is true when their delivery could be overtaken by a late write. */
export async function readPending(
  db: Db,
  generationId: number,
  { limit, except = [], only, after = 0, upTo, since = 0, smallFirst = false }: PendingSelection,
): Promise<{ keys: PendingKey[]; repeat: boolean }> {
  const oldest = (condition: SQL): SQL => sql`(
    select position, revision, ctid as place, entry, key, cause from ${pendingKeys}
    where generation_id = ${generationId} and position > ${after} and revision > ${since} and (repeat_at is null or repeat_at <= now())
      and position not in (select unnest(${bigintArray(except)})) and ${condition}
      ${only ? sql`and position = any(${bigintArray(only)})` : sql``}
      ${upTo === undefined ? sql`` : sql`and position <= ${upTo}`}
    order by position limit ${limit})`;
  const chosen = smallFirst
    ? sql`(with small as ${oldest(sql`cause = 'change'`)} select * from small union all ${oldest(sql`not exists (select from small)`)})`
    : oldest(sql`true`);
  const { rows } = await db.execute<Record<keyof PendingKey, string> & { repeat: boolean | null }>(sql`
    select *, (select unsure_until > now() from ${generations} where id = ${generationId}) as repeat from ${chosen} chosen`);
  const keys = rows.map(({ position, revision, place, entry, key, cause }) => ({
    position: +position,
    revision: +revision,
    place,
    entry,
    key,
    cause: cause as PendingCause,
  }));
  return { keys, repeat: rows[0]?.repeat === true };
}

/** Removes delivered keys, or has them wait for one more delivery. A key that has changed since it was read stays. */
export async function removeDelivered(
  db: Fenced,
  generationId: number,
  keys: PendingKey[],
  repeat: boolean,
): Promise<void> {
  // The table is mostly empty when it is analysed, so in a burst the planner would scan the backlog for every key.
  const unchanged = sql`ctid = any(array(
    select ctid from ${pendingKeys}
    where ctid = any(${textArray(keys.map((key) => key.place))}::tid[])
      and revision = any(${bigintArray(keys.map((key) => key.revision))})
    order by entry, key_hash for update))`;
  const unsureUntil = sql`(select unsure_until from ${generations} where id = ${generationId})`;
  await db.execute(
    repeat
      ? sql`update ${pendingKeys} set repeat_at = ${unsureUntil} where ${unchanged}`
      : sql`delete from ${pendingKeys} where ${unchanged}`,
  );
}

/** The position of the newest pending key, or 0. */
export async function pendingWatermark(db: Db, generationId: number): Promise<number> {
  const { rows } = await db.execute<{ position: string | null }>(
    sql`select max(position) as position from ${pendingKeys} where generation_id = ${generationId}`,
  );
  return Number(rows[0]?.position ?? 0);
}

export async function pendingAmong(db: Db, generationId: number, entry: string, keys: Key[]): Promise<Set<Key>> {
  const { rows } = await db.execute<{ key: Key }>(sql`
    select key from ${pendingKeys}
    where generation_id = ${generationId} and entry = ${entry} and ${hasKeyAmong(keys)}`);
  return new Set(rows.map((row) => row.key));
}

/** Keys that have yet to be delivered, and the age of the oldest change that searches lack. */
export async function readBacklog(db: Db, which: SQL, upTo?: number): Promise<{ backlog: number; lagMs: number }> {
  const { rows } = await db.execute<{ backlog: string; lag: string | null }>(sql`
    select count(*) as backlog,
      extract(epoch from now() - least(
        min(changed_at) filter (where state = 'current'),
        (select min(stale_since) from ${generations} where ${which} and state = 'current'))) * 1000 as lag
    from ${pendingKeys} join ${generations} on ${generations.id} = generation_id
    where ${which} and not ${isAside} and repeat_at is null ${upTo === undefined ? sql`` : sql`and position <= ${upTo}`}`);
  return { backlog: Number(rows[0]?.backlog), lagMs: Math.max(0, Math.round(Number(rows[0]?.lag ?? 0))) };
}
