import { eq, lte, sql } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { formatDuration } from '@/lib/model/format';
import { signInAttempts } from '@/lib/store/schema/access';
import { fromNow, NOW } from '@/lib/store/sql';
import type { Db } from '@/lib/store/store';
import { hashToken } from './token';

const PER_ACCOUNT = { guesses: 10, windowMs: 15 * 60_000 };
const OVERALL = { guesses: 120, windowMs: 60_000 };

/**
 * Counts a guess before the password is checked, so that parallel requests cannot outrun the count. Guesses count
 * against the account and against the whole app, never against a client's address, which a header could forge.
 */
export async function countGuess(db: Db, email: string): Promise<void> {
  await db.delete(signInAttempts).where(lte(signInAttempts.resetAt, NOW));
  // First, so that a flood of addresses adds no rows.
  await count(db, 'overall', OVERALL);
  await count(db, hashToken(email), PER_ACCOUNT);
}

export async function forgetGuesses(db: Db, email: string): Promise<void> {
  await db.delete(signInAttempts).where(eq(signInAttempts.scope, hashToken(email)));
}

async function count(db: Db, scope: string, { guesses, windowMs }: typeof OVERALL): Promise<void> {
  const [window] = await db
    .insert(signInAttempts)
    .values({ scope, count: 1, resetAt: fromNow(windowMs) })
    .onConflictDoUpdate({ target: signInAttempts.scope, set: { count: sql`${signInAttempts.count} + 1` } })
    .returning();
  if (!window || window.count <= guesses) return;
  throw new IndexloomError('too_many_attempts', 'There have been too many attempts to sign in.', {
    remedy: `Try again in ${formatDuration(window.resetAt.getTime() - Date.now())}, or ask an admin for a reset link.`,
  });
}
