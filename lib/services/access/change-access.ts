import { and, eq } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { waitForLock } from '@/lib/store/monitoring/try-lock';
import { apiKeys, users } from '@/lib/store/schema/access';
import type { Db } from '@/lib/store/store';
import { atomically, requireRole, type Context } from '../context';

/** Until the transaction ends, no other can change who has access. */
export async function lockAccess(db: Db): Promise<void> {
  await waitForLock(db, 'links');
}

/**
 * Changes to users, keys and links take turns. So two clicks leave one link, two admins cannot remove each other, and
 * a request that was under way when its sender lost access leaves no new key behind.
 */
export async function changeAccess<Result>(
  caller: Context,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const { store, actor } = context;
    await lockAccess(store.db);
    const table = actor.kind === 'key' ? apiKeys : users;
    if (actor.id && !(await store.db.$count(table, and(eq(table.id, actor.id), eq(table.role, 'admin'))))) {
      throw new IndexloomError('forbidden', 'You are no longer an admin.');
    }
    return work(context);
  });
}
