import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { eq } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { accounts } from '@/lib/store/schema/access';
import { atomically, audit, type Context } from '../context';
import { countGuess } from './guesses';
import { setPassword } from './set-password';
import { startSession } from './sign-in';

/** Ends all of the user's sessions, and gives the headers that start a new one. */
export async function changePassword(
  caller: Context,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<Headers> {
  const { store, actor } = caller;
  const { id, name: email } = actor;
  if (actor.kind !== 'user' || !id) throw new IndexloomError('not_a_user', 'An API key has no password.');
  await countGuess(store.db, email);
  const [account] = await store.db.select().from(accounts).where(eq(accounts.userId, id));
  if (!account?.password || !(await verifyPassword({ hash: account.password, password: currentPassword }))) {
    throw new IndexloomError('wrong_password', 'That is not your current password.');
  }
  const hash = await hashPassword(newPassword);
  await atomically(caller, async (context) => {
    await setPassword(context.store.db, { id, email }, hash);
    await audit(context, 'user.change_password', actor);
  });
  return startSession(store, { email, password: newPassword });
}
