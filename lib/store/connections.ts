import { eq, sql } from 'drizzle-orm';
import type { Connection, ResolvedConnection } from '@/lib/model/connection';
import { joinSecrets, splitSecrets, type SecretKey, type Secrets } from '@/lib/model/connection-secrets';
import { IndexloomError } from '@/lib/model/errors';
import { resolveConnection } from '@/lib/model/resolve-connection';
import { decrypt, encrypt } from './encryption';
import { connections } from './schema/connections';
import type { Db, Store } from './store';
import { refuseTakenName } from './unique-name';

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

/** The connection as it was saved, literal secrets included. */
export function unsealConnection(store: Store, row: StoredConnection): Connection {
  if (row.sealedSecrets === null) return row.settings;
  return joinSecrets(row.settings, JSON.parse(decrypt(store.secret, row.sealedSecrets)) as Secrets);
}

/** Ready to use: secrets decrypted, and references read from this process's environment. */
export async function loadConnection(store: Store, id: string): Promise<ResolvedConnection> {
  const row = await getConnection(store.db, id);
  return resolveConnection(row.name, unsealConnection(store, row), process.env);
}

/** Stores exactly what is given: as a new connection, or with `id` in place of that one. */
export async function saveConnection(
  store: Store,
  { id, name, connection }: { id?: string; name: string; connection: Connection },
): Promise<StoredConnection> {
  const { settings, secrets } = splitSecrets(connection);
  const secretKeys = Object.keys(secrets) as SecretKey[];
  const sealedSecrets = secretKeys.length > 0 ? encrypt(store.secret, JSON.stringify(secrets)) : null;
  const values = { name, settings, secretKeys, sealedSecrets };
  const [row] = await store.db
    .insert(connections)
    .values({ id, ...values })
    .onConflictDoUpdate({ target: connections.id, set: { ...values, updatedAt: sql`now()` } })
    .returning()
    .catch(refuseTakenName('connection', name));
  return row!;
}
