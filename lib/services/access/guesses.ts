import { eq, lte, sql } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { formatDuration } from '@/lib/model/format';
import { signInAttempts } from '@/lib/store/schema/access';
import { fromNow, NOW } from '@/lib/store/sql';
import type { Db } from '@/lib/store/store';
import { hashToken } from './token';

const GUESSES = 10;
const WINDOW_MS = 15 * 60_000;

/**
 * What a guess counts against: a browser that has signed in before, a user who is signed in, or else the address that
 * is guessed at. Never the whole app, which one stranger could close, nor a client's address, which a header could forge.
 */
export type Guesser = { browser: string } | { userId: string } | { email: string };

/** Counts a guess before the password is checked, so that parallel requests cannot outrun the count. */
export async function countGuess(db: Db, guesser: Guesser): Promise<void> {
  await db.delete(signInAttempts).where(lte(signInAttempts.resetAt, NOW));
  const [window] = await db
    .insert(signInAttempts)
    .values({ scope: scopeOf(guesser), count: 1, resetAt: fromNow(WINDOW_MS) })
    .onConflictDoUpdate({ target: signInAttempts.scope, set: { count: sql`${signInAttempts.count} + 1` } })
    .returning();
  if (!window || window.count <= GUESSES) return;
  const otherBrowser = 'email' in guesser ? ', use a browser in which you have signed in before' : '';
  throw new IndexloomError('too_many_attempts', 'There have been too many wrong passwords for this account.', {
    remedy: `Try again in ${formatDuration(window.resetAt.getTime() - Date.now())}${otherBrowser}, or ask an admin for a reset link.`,
  });
}

export async function forgetGuesses(db: Db, guesser: Guesser): Promise<void> {
  await db.delete(signInAttempts).where(eq(signInAttempts.scope, scopeOf(guesser)));
}

/** Hashed, since people type passwords into the box for the address. */
function scopeOf(guesser: Guesser): string {
  return hashToken(JSON.stringify(guesser));
}
