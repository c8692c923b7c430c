import type { Origin } from '@/lib/sources/feed';
import { queryRows, type Database } from './database';

/** The end of the log, on a primary or a standby. */
export const LOG_END = `(case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_flush_lsn() end - '0/0')`;

const POSITION = `
  select current_user as role, ${LOG_END}::text as position, pg_snapshot_xmin(pg_current_snapshot())::text as horizon,
    case when not pg_is_in_recovery() then left(pg_walfile_name(pg_current_wal_lsn()), 8) end as timeline`;

export async function readOrigin(source: Database): Promise<Origin> {
  const rows = await queryRows<Omit<Origin, 'address' | 'database'>>(source, POSITION);
  const { role, ...place } = rows[0]!;
  const { database } = await source.identify();
  return { address: source.address, database, ...place, ...(source.rowSecurity === 'apply' && { role }) };
}
