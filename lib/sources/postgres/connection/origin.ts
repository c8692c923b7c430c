import type { Database } from './database';

/** Where some documents were read from, and how far that database had come. */
export interface Origin {
  address: string;
  database: string;
  /** Set where policies decide what the role sees. */
  role?: string;
  /** The end of the log, as a decimal number, and the branch of history that it is on. A standby names no branch. */
  position: string;
  timeline: string | null;
  /** The oldest transaction that was still open. */
  horizon: string;
}

/** The end of the log, on a primary or a standby. */
export const LOG_END = `(case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_flush_lsn() end - '0/0')`;

const POSITION = `
  select current_user as role, ${LOG_END}::text as position, pg_snapshot_xmin(pg_current_snapshot())::text as horizon,
    case when not pg_is_in_recovery() then left(pg_walfile_name(pg_current_wal_lsn()), 8) end as timeline`;

export async function readOrigin(source: Database): Promise<Origin> {
  const { rows } = await source.read((client) => client.query<Omit<Origin, 'address' | 'database'>>(POSITION));
  const { role, ...place } = rows[0]!;
  const { database } = await source.identify();
  return { address: source.address, database, ...place, ...(source.rowSecurity === 'apply' && { role }) };
}

export function sameSource(one: Origin, other: Origin): boolean {
  return one.address === other.address && one.database === other.database && one.role === other.role;
}

/** Whether `now` is the same database later on, and not a backup of it or a standby that took over. */
export function continues(before: Origin, now: Origin): boolean {
  return sameSource(before, now) && before.timeline === now.timeline && BigInt(now.position) >= BigInt(before.position);
}
