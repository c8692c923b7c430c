import { omit } from 'es-toolkit';
import * as stored from '@/lib/store/connections/connections';
import { connectionUses, usersOf, type ConnectionUse } from '@/lib/store/connections/usage';
import { requireRole, type Context } from '../context';

export type UsedConnection = Omit<stored.StoredConnection, 'sealedSecrets'> & { usedBy: ConnectionUse[] };

function withUsers(row: stored.StoredConnection, uses: ConnectionUse[]): UsedConnection {
  return { ...omit(row, ['sealedSecrets']), ...stored.shownConnection(row), usedBy: usersOf(uses, row.id) };
}

export async function listConnections(context: Context): Promise<UsedConnection[]> {
  requireRole(context, 'viewer');
  const uses = await connectionUses(context.store.db);
  return (await stored.listConnections(context.store.db)).map((row) => withUsers(row, uses));
}

export async function getConnection(context: Context, id: string): Promise<UsedConnection> {
  requireRole(context, 'viewer');
  return withUsers(await stored.getConnection(context.store.db, id), await connectionUses(context.store.db));
}
