import { setTimeout as sleep } from 'node:timers/promises';
import { databaseError } from '../connection/source-error';
import { quoteName } from '../quote';
import type { Source } from '../source';
import { readPublication } from './publication';
import { runStatement } from './run-statement';

const OBJECT_IN_USE = '55006';
const INSUFFICIENT_PRIVILEGE = '42501';

export interface SlotState {
  /** The server has removed log that the slot still needed. */
  lost: boolean;
  retainedBytes: number;
  /** Changes before this position have been captured. */
  confirmed: bigint;
  /** The end of the log. */
  current: bigint;
}

export async function readSlot(source: Source, slot: string): Promise<SlotState | undefined> {
  const { rows } = await source.read((client) =>
    client.query<{ lost: boolean; retained: string; confirmed: string; current: string }>(
      `select coalesce(wal_status = 'lost', false) or restart_lsn is null as lost,
         coalesce(pg_current_wal_lsn() - restart_lsn, 0) as retained,
         coalesce(confirmed_flush_lsn - '0/0', 0) as confirmed, pg_current_wal_flush_lsn() - '0/0' as current
       from pg_replication_slots where slot_name = $1 and database = current_database()`,
      [slot],
    ),
  );
  return rows.map(({ lost, retained, confirmed, current }) => ({
    lost,
    retainedBytes: Number(retained),
    confirmed: BigInt(confirmed),
    current: BigInt(current),
  }))[0];
}

/** Waits for every open transaction on the server, and throws a `PassingError` when one outlasts its patience. */
export async function createSlot(source: Source, slot: string): Promise<void> {
  await source.read(async (client) => {
    await client.query('set local lock_timeout = 5000');
    await client.query("select pg_create_logical_replication_slot($1, 'pgoutput')", [slot]);
  });
}

/** Ends the connection of an earlier holder, such as a frozen worker. Where the role may not, that times out. */
export async function evictReader(source: Source, slot: string): Promise<void> {
  const terminate =
    'select pg_terminate_backend(active_pid, 2000) from pg_replication_slots where slot_name = $1 and active';
  await source.read((client) => client.query(terminate, [slot])).catch(ignore(INSUFFICIENT_PRIVILEGE));
}

export async function dropSlot(source: Source, slot: string): Promise<void> {
  const drop = 'select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = $1';
  for (let attemptsLeft = 20; ; attemptsLeft -= 1) {
    await evictReader(source, slot);
    try {
      return void (await source.read((client) => client.query(drop, [slot])));
    } catch (error) {
      if (attemptsLeft === 0 || databaseError(error)?.code !== OBJECT_IN_USE) throw error;
      await sleep(250);
    }
  }
}

/** Drops the slot and the publication. Says what it did, and what is left for the publication's owner to do. */
export async function releaseReplication(
  source: Source,
  { slot, publication }: { slot: string; publication: string },
): Promise<string> {
  await dropSlot(source, slot);
  const drop = `drop publication if exists ${quoteName(publication)};`;
  await runStatement(source, drop).catch(ignore(INSUFFICIENT_PRIVILEGE));
  if (!(await source.read((client) => readPublication(client, publication))))
    return 'Dropped the replication slot and the publication.';
  return `Dropped the replication slot. Only its owner may drop the publication: ${drop}`;
}

function ignore(code: string): (error: unknown) => void {
  return (error) => {
    if (databaseError(error)?.code !== code) throw error;
  };
}
