import { isAPIError } from 'better-auth/api';
import pLimit from 'p-limit';
import { IndexloomError } from '@/lib/model/errors';
import type { Store } from '@/lib/store/store';
import { authOf } from './auth';
import { countGuess, forgetGuesses, type Guesser } from './guesses';
import { knownBrowser, markBrowser } from './known-browser';

export interface Credentials {
  email: string;
  password: string;
}

/** Strangers take turns, so a flood of them leaves threads for everyone else, and adds rows only as fast as hashes. */
const inTurn = pLimit(2);

/** Gives the headers that set the session's cookie. */
export async function signIn(store: Store, credentials: Credentials, request: Request): Promise<Headers> {
  const { email } = credentials;
  const guess = async (guesser: Guesser): Promise<Headers> => {
    if (request.signal.aborted) throw new IndexloomError('invalid_request', 'The request was withdrawn.');
    await countGuess(store.db, guesser);
    const headers = await startSession(store, credentials);
    await forgetGuesses(store.db, guesser);
    return headers;
  };
  const browser = await knownBrowser(store, email, request.headers);
  return browser ? guess({ browser }) : inTurn(guess, { email });
}

export async function startSession(store: Store, body: Credentials): Promise<Headers> {
  try {
    const { headers } = await authOf(store).api.signInEmail({ body, returnHeaders: true });
    headers.append('set-cookie', await markBrowser(store, body.email));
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
