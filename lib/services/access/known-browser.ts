// A browser that has given an account's password carries a mark, and its guesses are counted apart from a stranger's.
// The mark signs nobody in. It is signed together with the password's hash, so a new password voids every older mark.

import { createHmac } from 'node:crypto';
import { parseCookies } from 'better-auth/cookies';
import { constantTimeEqual } from 'better-auth/crypto';
import { API_ROOT } from '@/lib/model/api/endpoint';
import { signIn } from '@/lib/model/api/session';
import type { Store } from '@/lib/store/store';
import { publicUrl } from '../http/origin';
import { passwordHashOf } from './set-password';
import { hashToken, newToken } from './token';

const MARK_SECONDS = 365 * 24 * 3600;

/** The value of a `Set-Cookie` header. */
export async function markBrowser(store: Store, email: string): Promise<string> {
  const { token: id } = newToken();
  const secure = publicUrl()?.protocol === 'https:' ? '; Secure' : '';
  const attributes = `Max-Age=${MARK_SECONDS}; Path=${API_ROOT}${signIn.path}${secure}; HttpOnly; SameSite=Lax`;
  return `${cookieName(email)}=${id}.${await signatureOf(store, email, id)}; ${attributes}`;
}

/** The id of the browser, if it carries a mark for this account. */
export async function knownBrowser(store: Store, email: string, headers: Headers): Promise<string | undefined> {
  const [id, signature] =
    parseCookies(headers.get('cookie') ?? '')
      .get(cookieName(email))
      ?.split('.') ?? [];
  return id && signature && constantTimeEqual(signature, await signatureOf(store, email, id)) ? id : undefined;
}

/** One for each account, since people share browsers. */
function cookieName(email: string): string {
  return `indexloom.browser_${hashToken(email).slice(0, 8)}`;
}

async function signatureOf({ db, secret }: Store, email: string, id: string): Promise<string> {
  const signed = JSON.stringify(['known browser', email, id, await passwordHashOf(db, email)]);
  return createHmac('sha256', secret).update(signed).digest('base64url');
}
