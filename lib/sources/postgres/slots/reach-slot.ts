import { attempt, compact, isEqual, uniqWith } from 'es-toolkit';
import type { Connection } from '@/lib/model/connections/connection';
import { resolveConnection } from '@/lib/model/connections/resolve';
import { IndexloomError, toReport } from '@/lib/model/errors';
import { getConnection, listConnections, unsealConnection } from '@/lib/store/connections/connections';
import { decrypt, encrypt } from '@/lib/store/encryption';
import type { Stream } from '@/lib/store/generations/streams';
import type { Store, StoreContext } from '@/lib/store/store';
import { openDatabase, type Database } from '../connection/database';
import { readSlot } from './slot';

type SlotPlace = Pick<Stream, 'slot' | 'sourceId' | 'address' | 'database' | 'sealedConnection'>;

export const SLOT_ELSEWHERE = 'slot_elsewhere';

/** What a stream records of its source. References stay references, so no variable's value is kept. */
export async function placeOf(store: Store, sourceId: string, source: Database): Promise<Omit<SlotPlace, 'slot'>> {
  const row = await getConnection(store.db, sourceId);
  const sealedConnection = encrypt(store.secret, JSON.stringify([row.name, unsealConnection(store, row)]));
  return { sourceId, address: source.address, database: (await source.identify()).database, sealedConnection };
}

/**
 * Runs `work` on the database that a slot was made in: by its connection as that was, or else as it is now, perhaps
 * with a new password. Throws `SLOT_ELSEWHERE` when the connection no longer leads there, and nothing else does.
 */
export async function atSlot<Result>(
  { store, env }: StoreContext,
  place: SlotPlace,
  work: (source: Database) => Promise<Result>,
): Promise<Result> {
  const [, then] = attempt(
    () => JSON.parse(decrypt(store.secret, place.sealedConnection ?? '')) as [string, Connection],
  );
  const row = (await listConnections(store.db)).find(({ id }) => id === place.sourceId);
  const [, now] = attempt(() => row && ([row.name, unsealConnection(store, row)] as const));
  let failure: unknown;
  let moved = !row;
  for (const [name, connection] of uniqWith(compact([then, now]), isEqual)) {
    if (connection.type !== 'postgres') continue;
    let source: Database | undefined;
    let found = false;
    try {
      source = openDatabase(resolveConnection(name, connection, env), {
        purpose: 'slot',
        urgent: true,
        primary: 'prefer',
      });
      moved = place.address !== null && source.address !== place.address;
      found = await holds(source, place);
      if (found) return await work(source);
      moved = true;
    } catch (error) {
      if (found) throw error;
      if (!moved) failure = error;
    } finally {
      await source?.close();
    }
  }
  if (failure && !moved) throw failure;
  const message = failure ? toReport(failure).message : 'No connection leads to that database any more.';
  throw new IndexloomError(SLOT_ELSEWHERE, message, { cause: failure });
}

/** At another address only the slot itself is proof, since a copy of the server has the same identity. */
async function holds(source: Database, { slot, address, database }: SlotPlace): Promise<boolean> {
  const survey = await source.identify();
  if (database !== null && survey.database !== database) return false;
  return (
    address === null || (source.address === address && !survey.standby) || (await readSlot(source, slot)) !== undefined
  );
}
