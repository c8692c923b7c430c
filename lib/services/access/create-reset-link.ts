import { eq } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { users } from '@/lib/store/schema/access';
import { audit, type Context } from '../context';
import { changeAccess } from './change-access';
import { createLink, type IssuedLink } from './create-link';

/** The old password works until the link is used. */
export async function createResetLink(caller: Context, who: { id: string } | { email: string }): Promise<IssuedLink> {
  return changeAccess(caller, async (context) => {
    const { db } = context.store;
    const condition = 'id' in who ? eq(users.id, who.id) : eq(users.email, who.email.trim().toLowerCase());
    const [user] = await db.select().from(users).where(condition);
    if (!user) throw new IndexloomError('not_found', `There is no user ${'id' in who ? who.id : who.email}.`);
    await audit(context, 'user.create_reset_link', user);
    return createLink(db, { kind: 'reset', email: user.email, role: user.role, createdBy: context.actor.name });
  });
}
