import { openWriter } from '@/lib/destinations/open-writer';
import type { ConnectionEdit } from '@/lib/model/api/connections';
import type { ConnectionTest, ResolvedConnection } from '@/lib/model/connections/connection';
import { resolveConnection } from '@/lib/model/connections/resolve';
import { testSource } from '@/lib/sources/postgres/connection/test-source';
import { getConnection, loadConnection } from '@/lib/store/connections/connections';
import { requireRole, type Context } from '../context';
import { closing } from '../files/using-source';
import { completeEdit } from './manage-connections';

export async function testConnection(context: Context, id: string): Promise<ConnectionTest> {
  requireRole(context, 'editor');
  return testResolved(await loadConnection(context.store, id));
}

/** Tests exactly what a save would store, so a stored secret goes to no new address. */
export async function testUnsavedConnection(
  context: Context,
  edit: ConnectionEdit & { id?: string },
): Promise<ConnectionTest> {
  requireRole(context, 'admin');
  const { store } = context;
  const connection = edit.id ? completeEdit(store, await getConnection(store.db, edit.id), edit) : edit.settings;
  return testResolved(resolveConnection(edit.name, connection, process.env));
}

async function testResolved(connection: ResolvedConnection): Promise<ConnectionTest> {
  if (connection.type === 'postgres') return testSource(connection);
  return closing(openWriter(connection), (writer) => writer.test());
}
