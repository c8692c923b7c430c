import { eq } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { getConnection } from '@/lib/store/connections/connections';
import { connectionUses, usersOf } from '@/lib/store/connections/usage';
import { connections } from '@/lib/store/schema/connections';
import { atomically, audit, requireRole, type Context } from '../context';

export async function deleteConnection(caller: Context, id: string): Promise<void> {
  requireRole(caller, 'admin');
  await atomically(caller, async (context) => {
    const { db } = context.store;
    const row = await getConnection(db, id, { lock: true });
    const users = usersOf(await connectionUses(db), id).map(({ name }) => `"${name}"`);
    if (users.length > 0) {
      throw new IndexloomError('connection_in_use', `"${row.name}" is used by ${users.join(', ')}.`, {
        remedy: 'Point those pipelines at another connection, or delete them first.',
      });
    }
    await db.delete(connections).where(eq(connections.id, id));
    await audit(context, 'connection.delete', row);
  });
}
