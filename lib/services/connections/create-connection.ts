import type { NewConnection } from '@/lib/model/api/connections';
import { saveConnection } from '@/lib/store/connections/connections';
import { atomically, audit, requireRole, type Context } from '../context';
import { getConnection, type UsedConnection } from './list-connections';

export async function createConnection(caller: Context, { name, settings }: NewConnection): Promise<UsedConnection> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const row = await saveConnection(context.store, { name, connection: settings });
    await audit(context, 'connection.create', row, settings.type);
    return getConnection(context, row.id);
  });
}
