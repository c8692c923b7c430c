import { eq, or } from 'drizzle-orm';
import type { Role } from '@/lib/model/access';
import { IndexloomError } from '@/lib/model/errors';
import { links, users } from '@/lib/store/schema/access';
import { NOW } from '@/lib/store/sql';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import type { User } from './set-password';

export async function listUsers(context: Context): Promise<User[]> {
  requireRole(context, 'admin');
  return context.store.db.select().from(users).orderBy(users.email);
}

export async function changeRole(caller: Context, id: string, role: Role): Promise<User> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const { db } = context.store;
    const user = await prepareChange(db, id, { staysAdmin: role === 'admin' });
    if (user.role === role) return user;
    await db.update(users).set({ role, updatedAt: NOW }).where(eq(users.id, id));
    await audit(context, 'user.change_role', user, `from ${user.role} to ${role}`);
    return { ...user, role };
  });
}

export async function removeUser(caller: Context, id: string): Promise<void> {
  requireRole(caller, 'admin');
  await atomically(caller, async (context) => {
    const { db } = context.store;
    const user = await prepareChange(db, id, { staysAdmin: false });
    await db.delete(links).where(eq(links.email, user.email));
    await db.delete(users).where(eq(users.id, id));
    await audit(context, 'user.remove', user);
  });
}

/** Locks the admins, so that two cannot remove each other, and voids the links that one who leaves has made. */
async function prepareChange(db: Db, id: string, { staysAdmin }: { staysAdmin: boolean }): Promise<User> {
  const locked = await db
    .select()
    .from(users)
    .where(or(eq(users.id, id), eq(users.role, 'admin')))
    .orderBy(users.id)
    .for('update');
  const user = locked.find((row) => row.id === id);
  if (!user) throw new IndexloomError('not_found', 'That user does not exist, or has been removed.');
  if (staysAdmin || user.role !== 'admin') return user;
  if (locked.length === 1) {
    throw new IndexloomError('last_admin', `${user.email} is the only admin.`, {
      remedy: 'Make someone else an admin first.',
    });
  }
  await db.delete(links).where(eq(links.createdBy, user.email));
  return user;
}
