import { setTimeout as sleep } from 'node:timers/promises';
import { PassingError } from '@/lib/model/errors';
import { queryRows, type Database } from '../connection/database';
import { quoteText } from '../quote';

/**
 * Whether a snapshot, in the form `xmin:xmax:running`, sees a committed transaction. The log gives only the low
 * 32 bits of its id, which is taken to be the one nearest to the snapshot's.
 */
export function seesTransaction(snapshot: string, xid: number): boolean {
  const [, end = '', running = ''] = snapshot.split(':');
  const whole = BigInt(end) + BigInt.asIntN(32, BigInt(xid) - BigInt(end));
  return whole < BigInt(end) && !running.split(',').includes(String(whole));
}

/** A commit is in the log before others can see it, for as long as it waits for a synchronous standby. */
export async function awaitVisible(source: Database, xids: Iterable<number>, signal: AbortSignal): Promise<void> {
  let unseen = [...xids];
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, 250)) {
    const [snapshot] = await queryRows<{ value: string }>(source, 'select pg_current_snapshot()::text as value');
    unseen = unseen.filter((xid) => !seesTransaction(snapshot!.value, xid));
    if (unseen.length === 0) return;
    await sleep(pauseMs, undefined, { signal });
  }
}

/** A transaction that has written, and has not ended. A prepared one has a name in place of a session. */
export interface OpenWrite {
  xid: string;
  database: string;
  here: boolean;
  role: string;
  pid: number | null;
  name: string;
}

// Every role may read these columns of every session.
const OPEN_WRITES = `
  select xid::text, database, database = current_database() as here, role, pid, name from (
    select backend_xid, datname, usename, pid, application_name from pg_stat_activity where backend_xid is not null
    union all select transaction, database, owner, null, gid from pg_prepared_xacts
  ) open (xid, database, role, pid, name)
  where $1::text[] is null or xid::text = any($1) order by age(open.xid) desc`;

/** The oldest first. With `among`, those of them that are still open. */
export async function listOpenWrites(source: Database, among?: OpenWrite[]): Promise<OpenWrite[]> {
  const xids = among?.map(({ xid }) => xid);
  return queryRows<OpenWrite>(source, OPEN_WRITES, { values: [xids] });
}

export function blockedBy({ pid, name, role, database }: OpenWrite, what: string): PassingError {
  const who = pid === null ? `the prepared transaction "${name}"` : `session ${pid}${name && ` (${name})`}`;
  return new PassingError(
    'source_blocked',
    `${what} until ${who} of ${role}, in the database ${database}, ends its open transaction.`,
    {
      remedy: 'Indexloom goes on by itself once that has committed or rolled back. If it was abandoned, end it.',
      sql: pid === null ? `rollback prepared ${quoteText(name)};` : `select pg_terminate_backend(${pid});`,
    },
  );
}

/** After this long a wait is reported, with the session that causes it. */
const SLOW_WAIT_MS = 4000;

/**
 * Waits until every write that is open now in this database has ended. What such a transaction wrote before its table
 * was published is never streamed, so a load must not start until it can read it.
 */
export async function outwaitTransactions(
  source: Database,
  signal: AbortSignal,
  onSlow: (obstacle: PassingError) => Promise<void>,
): Promise<void> {
  const slowAt = Date.now() + SLOW_WAIT_MS;
  let open = (await listOpenWrites(source)).filter(({ here }) => here);
  for (let polls = 1; open[0]; polls += 1) {
    if (Date.now() > slowAt) await onSlow(blockedBy(open[0], 'The load cannot begin'));
    await sleep(Math.min(polls * 20, 1000), undefined, { signal });
    open = await listOpenWrites(source, open);
  }
}
