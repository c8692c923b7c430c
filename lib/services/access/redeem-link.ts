import { hashPassword } from 'better-auth/crypto';
import { and, eq } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { links, users } from '@/lib/store/schema/access';
import { inTransaction, type Store } from '@/lib/store/store';
import { refuseTakenName } from '@/lib/store/unique-name';
import { audit } from '../context';
import { lockAccess } from './change-access';
import { isOpenLink, needsSetup, type Link } from './links';
import { setPassword, type User } from './set-password';
import { startSession } from './sign-in';
import { hashToken } from './token';

const ACTIONS = { setup: 'user.set_up', invitation: 'user.join', reset: 'user.reset_password' } as const;

export async function inspectLink(store: Store, token: string): Promise<Link> {
  const [link] = await store.db
    .select()
    .from(links)
    .where(and(eq(links.tokenHash, hashToken(token)), isOpenLink));
  const unclaimed = await needsSetup(store);
  if (link && (link.kind !== 'setup' || unclaimed)) return link;
  throw new IndexloomError('link_invalid', 'This link has expired, has been used or revoked, or is incomplete.', {
    remedy: unclaimed ? 'Start Indexloom again, and open the link that it prints.' : 'Ask an admin for a new one.',
  });
}

/** Sets the password, creating the user where there is none, and gives the headers that sign them in. */
export async function redeemLink(
  outer: Store,
  { token, password, ...given }: { token: string; email?: string; password: string },
): Promise<Headers> {
  const email = (await inspectLink(outer, token)).email ?? given.email;
  if (!email) throw new IndexloomError('invalid_request', 'The first admin needs an email address.');
  const hash = await hashPassword(password);
  await inTransaction(outer, async (store) => {
    // One at a time, so that a link works once, and two setup links make one admin.
    await lockAccess(store.db);
    const link = await inspectLink(store, token);
    await store.db.delete(links).where(link.kind === 'setup' ? eq(links.kind, 'setup') : eq(links.id, link.id));
    const user = await userFor(store, link, email);
    await setPassword(store.db, user, hash);
    const actor = { kind: 'user', id: user.id, name: email, role: user.role } as const;
    await audit({ store, actor }, ACTIONS[link.kind], user, `as ${user.role}, by a link from ${link.createdBy}`);
  });
  return startSession(outer, { email, password });
}

async function userFor({ db }: Store, { kind, role }: Link, email: string): Promise<User> {
  const [user] =
    kind === 'reset'
      ? await db.select().from(users).where(eq(users.email, email))
      : await db.insert(users).values({ email, name: email, role }).returning().catch(refuseTakenName('user', email));
  if (!user) throw new IndexloomError('link_invalid', `${email} is no longer a user.`);
  return user;
}
