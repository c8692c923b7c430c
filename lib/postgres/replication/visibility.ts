import { setTimeout as sleep } from 'node:timers/promises';
import type { Source } from '../source';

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
export async function awaitVisible(source: Source, xids: Iterable<number>, signal: AbortSignal): Promise<void> {
  let unseen = [...xids];
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, 250)) {
    const snapshot = await readOne(source, 'select pg_current_snapshot()::text as value');
    unseen = unseen.filter((xid) => !seesTransaction(snapshot, xid));
    if (unseen.length === 0) return;
    await sleep(pauseMs, undefined, { signal });
  }
}

/**
 * Waits until every transaction that is open now has ended. What such a transaction wrote before its table was
 * published is never streamed, so a load must not start until it can read it.
 */
export async function outwaitTransactions(
  source: Source,
  signal: AbortSignal,
  onSlow: () => Promise<void>,
): Promise<void> {
  const marker = BigInt(await readOne(source, 'select pg_current_xact_id()::text as value'));
  for (let polls = 1; ; polls += 1) {
    if (BigInt(await readOne(source, 'select pg_snapshot_xmin(pg_current_snapshot())::text as value')) > marker) return;
    if (polls === 20) await onSlow();
    await sleep(Math.min(polls * 20, 1000), undefined, { signal });
  }
}

async function readOne(source: Source, query: string): Promise<string> {
  const { rows } = await source.read((client) => client.query<{ value: string }>(query));
  return String(rows[0]?.value);
}
