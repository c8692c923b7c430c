import { attempt, attemptAsync } from 'es-toolkit';
import { pageAfterSignIn } from '@/lib/model/access';
import { API_ROOT } from '@/lib/model/api/endpoint';
import * as api from '@/lib/model/api/session';
import { errorReportSchema, IndexloomError, toReport, type ErrorReport } from '@/lib/model/errors';
import { decrypt, encrypt } from '@/lib/store/encryption';
import type { Store } from '@/lib/store/store';
import { reportOf } from '../http/error-response';
import { ownOrigin, publicUrl } from '../http/origin';
import { webLog } from '../http/web-log';
import { admit } from './admit';
import { authOf } from './auth';
import { authorizationUrl, identityOf, type OidcClient } from './oidc-client';
import { oidcSettings } from './oidc-settings';

/** The page is kept in a cookie, and a browser drops one of over 4 KB. */
const LONGEST_PAGE = 1400;

/** What a page that signs people in needs to know. With single sign-on off, it is empty. */
export interface SingleSignOnOffer {
  url?: string;
  problem?: ErrorReport;
}

/** Does not ask the provider, so the page is as quick when that is down. `refusal` is from the page's URL. */
export function offerSingleSignOn(store: Store, refusal?: string): SingleSignOnOffer {
  const [error, settings] = attempt(oidcSettings);
  if (error) return { problem: toReport(error) };
  if (!settings) return {};
  const [, problem] = attempt(() => errorReportSchema.parse(JSON.parse(decrypt(refusalKey(store), refusal ?? ''))));
  // The cookie must be set under the name that the provider sends the browser back to.
  return { url: (publicUrl()?.origin ?? '') + API_ROOT + api.startSingleSignOn.path, problem: problem ?? undefined };
}

/** Gives the headers that send the browser to the provider. */
export async function startSingleSignOn(
  store: Store,
  { next, prompt }: { next?: string; prompt?: string },
  request: Request,
): Promise<Headers> {
  const client = clientFor(request);
  const wanted = pageAfterSignIn(next, ownOrigin(request));
  const page = wanted.length > LONGEST_PAGE ? '/' : wanted;
  try {
    const { headers, response } = await authOf(store).api.beginAttempt({ body: { page }, returnHeaders: true });
    return redirect((await authorizationUrl(client, response, prompt)).href, headers);
  } catch (error) {
    return redirect(refusalPage(store, error, page));
  }
}

/** Gives the headers that sign the browser in, or that send it to read why not. */
export async function finishSingleSignOn(store: Store, answer: api.ProviderAnswer, request: Request): Promise<Headers> {
  const client = clientFor(request);
  const auth = authOf(store).api;
  const [expired, ended] = await attemptAsync(() =>
    auth.endAttempt({ body: { state: answer.state ?? '' }, headers: request.headers, returnHeaders: true }),
  );
  if (!ended) return redirect(refusalPage(store, expired));
  const { page } = ended.response;
  try {
    const user = await admit(store, await identityOf(client, ended.response, answer));
    const opened = await auth.openSession({ body: { userId: user.id }, returnHeaders: true });
    return redirect(page, opened.headers, ended.headers);
  } catch (error) {
    return redirect(refusalPage(store, error, page), ended.headers);
  }
}

function clientFor(request: Request): OidcClient {
  const settings = oidcSettings();
  if (settings) return { ...settings, redirectUri: ownOrigin(request) + API_ROOT + api.finishSingleSignOn.path };
  throw new IndexloomError('not_found', 'Single sign-on is not set up.', {
    remedy: 'Set INDEXLOOM_OIDC_ISSUER, INDEXLOOM_OIDC_CLIENT_ID and INDEXLOOM_OIDC_CLIENT_SECRET.',
  });
}

function redirect(location: string, ...replies: Headers[]): Headers {
  const headers = new Headers({ location });
  for (const cookie of replies.flatMap((reply) => reply.getSetCookie())) headers.append('set-cookie', cookie);
  return headers;
}

/** The reason is sealed, so that nobody can make a link at which our page shows words of theirs. */
function refusalPage(store: Store, error: unknown, page?: string): string {
  const report = reportOf(error);
  webLog.warn({ code: report.code }, `Single sign-on failed: ${report.message}`);
  const query = new URLSearchParams({ refusal: encrypt(refusalKey(store), JSON.stringify(report)) });
  if (page) query.set('next', page);
  return `/sign-in?${query}`;
}

/** Not the key of stored secrets, or the page would open one of those for whoever has a backup. */
function refusalKey({ secret }: Store): string {
  return `refusal ${secret}`;
}
