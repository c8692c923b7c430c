import { setTimeout as sleep } from 'node:timers/promises';
import { PassingError } from '@/lib/model/errors';
import { queryRows, type Database } from '../connection/database';
import { LOG_END } from '../connection/origin';
import { endClient } from '../connection/server-pool';
import { limitSilence } from '../connection/socket';
import { databaseError, isForbidden, sourceError } from '../connection/source-error';
import { serverVersion } from '../connection/survey-server';
import { blockedBy, listOpenWrites } from '../log/visibility';
import { readPublication } from '../preflight/publication';
import { quoteName, quoteText } from '../quote';
import { otherSlotName, slotFamily, slotName } from './names';

const LOCK_NOT_AVAILABLE = '55P03';
const OBJECT_IN_USE = '55006';
const CREATE_SILENCE_MS = 70_000;
/** Longer than the server takes, under the default lease, to give up on a reader that has died. */
const DROP_PATIENCE_MS = 20_000;

export interface SlotState {
  /** The server has removed log that the slot still needed. */
  lost: boolean;
  /** Someone is reading it. */
  active: boolean;
  retainedBytes: number;
  /** Changes before this position have been captured. */
  confirmed: bigint;
  /** The end of the log. */
  current: bigint;
}

export async function readSlot(source: Database, slot: string): Promise<SlotState | undefined> {
  const rows = await queryRows<{
    lost: boolean;
    active: boolean;
    retained: string;
    confirmed: string;
    current: string;
  }>(
    source,
    `select coalesce(wal_status = 'lost', false) or restart_lsn is null as lost, active, ${LOG_END} as current,
         coalesce(${LOG_END} - (restart_lsn - '0/0'), 0) as retained, coalesce(confirmed_flush_lsn - '0/0', 0) as confirmed
       from pg_replication_slots where slot_name = $1 and database = current_database()`,
    { values: [slot] },
  );
  return rows.map(({ lost, active, retained, confirmed, current }) => ({
    lost,
    active,
    retainedBytes: Math.max(0, Number(retained)),
    confirmed: BigInt(confirmed),
    current: BigInt(current),
  }))[0];
}

/** A name that no database on the server has a slot under. */
export async function freeSlotName(source: Database, pipelineId: string): Promise<string> {
  const plain = slotName(pipelineId);
  const taken = await source.read((client) =>
    client.query('select from pg_replication_slots where slot_name = $1', [plain]),
  );
  return taken.rowCount ? otherSlotName(pipelineId) : plain;
}

/** Gives the position that the slot starts at. Postgres first waits for every open write, in any of its databases. */
export async function createSlot(source: Database, slot: string): Promise<bigint> {
  const open = await listOpenWrites(source);
  // The wait can be long, and on the pipeline's replication connection it takes nothing from the budget.
  const client = await source.replicate();
  try {
    limitSilence(client, CREATE_SILENCE_MS);
    await client.query('set lock_timeout = 5000; set statement_timeout = 0');
    // From 17 a standby can keep a copy of such a slot, which then outlasts a failover.
    const failover = (await serverVersion(client)) >= 170_000 ? ', failover => true' : '';
    const create = `select lsn - '0/0' as start from pg_create_logical_replication_slot(${quoteText(slot)}, 'pgoutput'${failover})`;
    return BigInt((await client.query<{ start: string }>(create)).rows[0]!.start);
  } catch (error) {
    const [blocker] = databaseError(error)?.code === LOCK_NOT_AVAILABLE ? await listOpenWrites(source, open) : [];
    throw blocker ? blockedBy(blocker, 'The replication slot cannot be made') : sourceError(error);
  } finally {
    await endClient(client);
  }
}

/** Never ends a reader's connection, since the reader may be another install. The server ends a dead one by itself. */
export async function dropSlot(source: Database, slot: string): Promise<void> {
  const drop = `select pg_drop_replication_slot(slot_name) from pg_replication_slots
    where slot_name = $1 and database = current_database()`;
  for (const deadline = Date.now() + DROP_PATIENCE_MS; ; await sleep(100)) {
    try {
      return void (await queryRows(source, drop, { values: [slot] }));
    } catch (error) {
      if (databaseError(error)?.code !== OBJECT_IN_USE) throw error;
      if (Date.now() > deadline) throw slotInUse(slot);
    }
  }
}

export function slotInUse(slot: string): PassingError {
  return new PassingError('slot_in_use', `Another process is reading the replication slot ${slot}.`, {
    remedy: 'Stop it. This query finds it.',
    sql: `select a.* from pg_replication_slots s join pg_stat_activity a on a.pid = s.active_pid where slot_name = ${quoteText(slot)};`,
  });
}

export function dropSlotSql(slot: string): string {
  return `select pg_drop_replication_slot(${quoteText(slot)});`;
}

/** Drops the slot, then the publication if one is given. Says what it did, and what is left for others to do. */
export async function releaseReplication(
  source: Database,
  { slot, publication }: { slot: string; publication?: string },
): Promise<string> {
  await dropSlot(source, slot);
  const siblings = await source.read((client) =>
    client.query(
      'select from pg_replication_slots where starts_with(slot_name, $1) and database = current_database()',
      [slotFamily(slot)],
    ),
  );
  if (!publication || siblings.rowCount)
    return 'Dropped the replication slot. Another slot still needs the publication.';
  const drop = `drop publication if exists ${quoteName(publication)};`;
  await source.change(drop).catch((error: unknown) => isForbidden(error) || Promise.reject(error));
  if (!(await source.read((client) => readPublication(client, publication))))
    return 'Dropped the replication slot and the publication.';
  return `Dropped the replication slot. Only its owner may drop the publication: ${drop}`;
}
