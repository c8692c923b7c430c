import { and, eq } from 'drizzle-orm';
import { accounts, links, sessions, users } from '@/lib/store/schema/access';
import type { Db } from '@/lib/store/store';
import { forgetGuesses } from './guesses';

export type User = typeof users.$inferSelect;

/** A user who joined by single sign-on has none. */
export async function passwordHashOf(db: Db, email: string): Promise<string | undefined> {
  const [account] = await db
    .select({ hash: accounts.password })
    .from(accounts)
    .innerJoin(users, eq(users.id, accounts.userId))
    .where(eq(users.email, email));
  return account?.hash ?? undefined;
}

/** Whoever knew the old password, or holds a link to reset it, is left with no way in. */
export async function setPassword(db: Db, { id, email }: Pick<User, 'id' | 'email'>, hash: string): Promise<void> {
  await db.delete(accounts).where(eq(accounts.userId, id));
  await db.insert(accounts).values({ userId: id, accountId: id, providerId: 'credential', password: hash });
  await db.delete(sessions).where(eq(sessions.userId, id));
  await db.delete(links).where(and(eq(links.kind, 'reset'), eq(links.email, email)));
  await forgetGuesses(db, { email });
  await forgetGuesses(db, { userId: id });
}
