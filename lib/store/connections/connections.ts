import { eq, sql } from 'drizzle-orm';
import { attempt, isEqual, union } from 'es-toolkit';
import type { Connection, ResolvedConnection } from '@/lib/model/connections/connection';
import { resolveConnection, type Environment } from '@/lib/model/connections/resolve';
import { joinSecrets, splitSecrets, type SecretKey, type Secrets } from '@/lib/model/connections/secrets';
import { IndexloomError } from '@/lib/model/errors';
import { decrypt, encrypt } from '../encryption';
import { connections } from '../schema/connections';
import type { Db, Store } from '../store';
import { refuseTakenName } from '../unique-name';

export type StoredConnection = typeof connections.$inferSelect;

export function listConnections(db: Db): Promise<StoredConnection[]> {
  return db.select().from(connections).orderBy(connections.name);
}

export async function findConnection(db: Db, name: string): Promise<StoredConnection | undefined> {
  const [row] = await db.select().from(connections).where(eq(connections.name, name));
  return row;
}

/** With `lock`, no pipeline can start to use the connection until the transaction ends. */
export async function getConnection(db: Db, id: string, { lock = false } = {}): Promise<StoredConnection> {
  const query = db.select().from(connections).where(eq(connections.id, id));
  const [row] = await (lock ? query.for('update') : query);
  if (!row) throw new IndexloomError('not_found', 'That connection does not exist, or has been deleted.');
  return row;
}

/** What may be shown of a row. It is parted again, in case `sealExposedSecrets` has had to leave it as it was. */
export function shownConnection(row: StoredConnection): Pick<StoredConnection, 'settings' | 'secretKeys'> {
  const { settings, secrets } = splitSecrets(row.settings);
  return { settings, secretKeys: union(row.secretKeys, Object.keys(secrets) as SecretKey[]) };
}

/** The connection as it was saved, literal secrets included. */
export function unsealConnection(store: Store, row: StoredConnection): Connection {
  if (row.sealedSecrets === null) return row.settings;
  return joinSecrets(row.settings, JSON.parse(decrypt(store.secret, row.sealedSecrets)) as Secrets);
}

/** Ready to use: secrets decrypted, and references read from this process's environment. */
export async function loadConnection(
  store: Store,
  id: string,
  env: Environment = process.env,
): Promise<ResolvedConnection> {
  const row = await getConnection(store.db, id);
  return resolveConnection(row.name, unsealConnection(store, row), env);
}

/** Stores exactly what is given: as a new connection, or with `id` in place of that one. */
export async function saveConnection(
  store: Store,
  { id, name, connection }: { id?: string; name: string; connection: Connection },
): Promise<StoredConnection> {
  const values = { name, ...seal(store, connection) };
  const [row] = await store.db
    .insert(connections)
    .values({ id, ...values })
    .onConflictDoUpdate({ target: connections.id, set: { ...values, updatedAt: sql`now()` } })
    .returning()
    .catch(refuseTakenName('connection', name));
  return row!;
}

function seal(
  store: Store,
  connection: Connection,
): Pick<StoredConnection, 'settings' | 'secretKeys' | 'sealedSecrets'> {
  const { settings, secrets } = splitSecrets(connection);
  const secretKeys = Object.keys(secrets) as SecretKey[];
  const sealedSecrets = secretKeys.length > 0 ? encrypt(store.secret, JSON.stringify(secrets)) : null;
  return { settings, secretKeys, sealedSecrets };
}

/** A key that opens none of the stored secrets is the wrong one, and what it sealed would be lost to the right one. */
export async function hasWrongKey(store: Store): Promise<boolean> {
  const sealed = (await listConnections(store.db)).filter((row) => row.sealedSecrets !== null);
  return sealed.length > 0 && sealed.every((row) => attempt(() => unsealConnection(store, row))[0]);
}

/** Encrypts whatever is stored in clear that today's rules would not show. Needs a transaction. */
export async function sealExposedSecrets(store: Store): Promise<void> {
  const resealed = (row: StoredConnection): ReturnType<typeof seal> | null =>
    attempt(() => seal(store, unsealConnection(store, row)))[1];
  for (const row of await listConnections(store.db)) {
    if (isEqual(resealed(row)?.settings ?? row.settings, row.settings)) continue;
    // Read again, in case another process has saved it since.
    const values = resealed(await getConnection(store.db, row.id, { lock: true }));
    if (values) await store.db.update(connections).set(values).where(eq(connections.id, row.id));
  }
}
