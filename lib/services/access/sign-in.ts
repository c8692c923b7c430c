import { isAPIError } from 'better-auth/api';
import { IndexloomError } from '@/lib/model/errors';
import type { Store } from '@/lib/store/store';
import { authOf } from './auth';
import { countGuess, forgetGuesses } from './guesses';

export interface Credentials {
  email: string;
  password: string;
}

/** Gives the headers that set the session's cookie. */
export async function signIn(store: Store, credentials: Credentials): Promise<Headers> {
  await countGuess(store.db, credentials.email);
  return startSession(store, credentials);
}

export async function startSession(store: Store, body: Credentials): Promise<Headers> {
  try {
    const { headers } = await authOf(store).api.signInEmail({ body, returnHeaders: true });
    await forgetGuesses(store.db, body.email);
    return headers;
  } catch (error) {
    if (!isAPIError(error) || error.statusCode >= 500) throw error;
    throw new IndexloomError('wrong_credentials', 'The email or the password is wrong.');
  }
}

/** Gives the headers that clear the session's cookie. */
export async function signOut(store: Store, headers: Headers): Promise<Headers> {
  return (await authOf(store).api.signOut({ headers, returnHeaders: true })).headers;
}
