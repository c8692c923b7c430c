import { and, eq } from 'drizzle-orm';
import { accounts, links, sessions, type users } from '@/lib/store/schema/access';
import type { Db } from '@/lib/store/store';

export type User = typeof users.$inferSelect;

/** Whoever knew the old password, or holds a link to reset it, is left with no way in. */
export async function setPassword(db: Db, { id, email }: Pick<User, 'id' | 'email'>, hash: string): Promise<void> {
  await db.delete(accounts).where(eq(accounts.userId, id));
  await db.insert(accounts).values({ userId: id, accountId: id, providerId: 'credential', password: hash });
  await db.delete(sessions).where(eq(sessions.userId, id));
  await db.delete(links).where(and(eq(links.kind, 'reset'), eq(links.email, email)));
}
