import { and, eq } from 'drizzle-orm';
import type { Role } from '@/lib/model/access';
import { IndexloomError } from '@/lib/model/errors';
import { links, users } from '@/lib/store/schema/access';
import { audit, requireRole, type Context } from '../context';
import { changeAccess } from './change-access';
import { createLink, isOpenLink, type IssuedLink, type Link } from './links';

export const isOpenInvitation = and(eq(links.kind, 'invitation'), isOpenLink);

export async function listInvitations(context: Context): Promise<Link[]> {
  requireRole(context, 'admin');
  return context.store.db.select().from(links).where(isOpenInvitation).orderBy(links.email);
}

export async function inviteUser(caller: Context, { email, role }: { email: string; role: Role }): Promise<IssuedLink> {
  return changeAccess(caller, async (context) => {
    const { db } = context.store;
    if (await db.$count(users, eq(users.email, email))) {
      throw new IndexloomError('email_taken', `${email} is a user already.`, {
        remedy: 'Change their role, or give them a link to reset their password.',
      });
    }
    await audit(context, 'invitation.create', { name: email }, `as ${role}`);
    return createLink(db, { kind: 'invitation', email, role, createdBy: context.actor.name });
  });
}

export async function revokeInvitation(caller: Context, id: string): Promise<void> {
  await changeAccess(caller, async (context) => {
    const [link] = await context.store.db
      .delete(links)
      .where(and(eq(links.id, id), isOpenInvitation))
      .returning();
    if (!link?.email)
      throw new IndexloomError('not_found', 'That invitation has been used or revoked, or has expired.');
    await audit(context, 'invitation.revoke', { name: link.email });
  });
}
