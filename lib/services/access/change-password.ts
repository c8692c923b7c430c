import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { IndexloomError } from '@/lib/model/errors';
import { atomically, audit, type Context } from '../context';
import { countGuess } from './guesses';
import { passwordHashOf, setPassword } from './set-password';
import { startSession } from './sign-in';

export async function hasPassword({ store, actor }: Context): Promise<boolean> {
  return actor.kind === 'user' && (await passwordHashOf(store.db, actor.name)) !== undefined;
}

/** Ends all of the user's sessions, and gives the headers that start a new one. */
export async function changePassword(
  caller: Context,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<Headers> {
  const { store, actor } = caller;
  const { id, name: email } = actor;
  if (actor.kind !== 'user' || !id) throw new IndexloomError('not_a_user', 'An API key has no password.');
  const current = await passwordHashOf(store.db, email);
  // With a password of their own making, a user could stay after the provider has closed their account.
  if (!current) {
    throw new IndexloomError('no_password', 'You have no password, since you joined by single sign-on.', {
      remedy: 'If you need one, ask an admin for a reset link.',
    });
  }
  await countGuess(store.db, { userId: id });
  if (!(await verifyPassword({ hash: current, password: currentPassword }))) {
    throw new IndexloomError('wrong_password', 'That is not your current password.');
  }
  const hash = await hashPassword(newPassword);
  await atomically(caller, async (context) => {
    await setPassword(context.store.db, { id, email }, hash);
    await audit(context, 'user.change_password', actor);
  });
  return startSession(store, { email, password: newPassword });
}
