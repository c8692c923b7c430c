import { eq } from 'drizzle-orm';
import type { Role } from '@/lib/model/access';
import { IndexloomError } from '@/lib/model/errors';
import { links, users } from '@/lib/store/schema/access';
import { NOW } from '@/lib/store/sql';
import type { Db } from '@/lib/store/store';
import { audit, requireRole, type Context } from '../context';
import { changeAccess } from './change-access';
import { dropKeys, keysMadeBy, type ApiKey } from './key-lineage';
import type { User } from './set-password';

export async function listUsers(context: Context): Promise<User[]> {
  requireRole(context, 'admin');
  return context.store.db.select().from(users).orderBy(users.email);
}

/** What became of the keys that a user made. */
interface KeysOutcome {
  revokedKeys: ApiKey[];
  keptKeys: ApiKey[];
}

export function changeRole(
  caller: Context,
  id: string,
  { role, keepKeys }: { role: Role; keepKeys?: boolean },
): Promise<User & KeysOutcome> {
  return changeAccess(caller, async (context) => {
    const { db } = context.store;
    const user = await getUser(db, id);
    const isDemoted = user.role === 'admin' && role !== 'admin';
    const keys = isDemoted ? await withdrawGrants(context, user, keepKeys) : { revokedKeys: [], keptKeys: [] };
    if (user.role !== role) {
      await db.update(users).set({ role, updatedAt: NOW }).where(eq(users.id, id));
      await audit(context, 'user.change_role', user, `from ${user.role} to ${role}`);
    }
    return { ...user, role, ...keys };
  });
}

export function removeUser(caller: Context, id: string, { keepKeys = false } = {}): Promise<KeysOutcome> {
  return changeAccess(caller, async (context) => {
    const { db } = context.store;
    const user = await getUser(db, id);
    const keys = await withdrawGrants(context, user, keepKeys);
    await db.delete(links).where(eq(links.email, user.email));
    await db.delete(users).where(eq(users.id, id));
    await audit(context, 'user.remove', user);
    return keys;
  });
}

async function getUser(db: Db, id: string): Promise<User> {
  const [user] = await db.select().from(users).where(eq(users.id, id));
  if (!user) throw new IndexloomError('not_found', 'That user does not exist, or has been removed.');
  return user;
}

/** Ends the links and the keys that a user has made: they have seen each, and could come back by it. */
async function withdrawGrants(context: Context, user: User, keepKeys = false): Promise<KeysOutcome> {
  const { db } = context.store;
  if (user.role === 'admin' && (await db.$count(users, eq(users.role, 'admin'))) === 1) {
    throw new IndexloomError('last_admin', `${user.email} is the only admin.`, {
      remedy: 'Make someone else an admin first.',
    });
  }
  await db.delete(links).where(eq(links.createdBy, user.email));
  const keys = await keysMadeBy(db, user);
  if (keepKeys) return { revokedKeys: [], keptKeys: keys };
  await dropKeys(context, keys, `with the access of ${user.email}`);
  return { revokedKeys: keys, keptKeys: [] };
}
