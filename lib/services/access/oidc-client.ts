// The authorization code flow: https://openid.net/specs/openid-connect-core-1_0.html#CodeFlowAuth

import { authorizationCodeRequest, createAuthorizationURL, validateToken } from 'better-auth/oauth2';
import { z } from 'zod';
import type { ProviderAnswer } from '@/lib/model/api/session';
import { IndexloomError, toReport } from '@/lib/model/errors';
import { DISCOVERY_PATH, isSecureUrl, plainIssuer, type OidcSettings } from './oidc-settings';
import type { Attempt } from './redirect-flow';

const TIMEOUT_SECONDS = 10;
const DISCOVERY_KEPT_MS = 60_000;
const CLOCK_TOLERANCE_SECONDS = 60;

const address = z.string().refine(isSecureUrl);
const discoverySchema = z.object({
  issuer: z.string(),
  authorization_endpoint: address,
  token_endpoint: address,
  jwks_uri: address,
  userinfo_endpoint: address.optional(),
  token_endpoint_auth_methods_supported: z.array(z.string()).default(['client_secret_basic']),
});
type Discovery = z.infer<typeof discoverySchema>;

const tokensSchema = z.object({ id_token: z.string(), access_token: z.string() });

const claimsSchema = z.object({
  sub: z.string().min(1).max(255),
  email: z.string().nullish(),
  email_verified: z.unknown().optional(),
});

/** Whom the provider vouches for. */
export interface Identity {
  /** The provider's own id of the account. */
  subject: string;
  email: string | undefined;
  isVerified: boolean;
}

export interface OidcClient extends OidcSettings {
  redirectUri: string;
}

export async function authorizationUrl(client: OidcClient, attempt: Attempt, prompt?: string): Promise<URL> {
  return createAuthorizationURL({
    id: 'oidc',
    options: { clientId: client.clientId },
    authorizationEndpoint: (await discover(client.issuer)).authorization_endpoint,
    redirectURI: client.redirectUri,
    scopes: ['openid', 'email'],
    prompt,
    ...attempt,
  });
}

/** Trades the code for tokens, and reads them. None is kept. */
export async function identityOf(client: OidcClient, attempt: Attempt, answer: ProviderAnswer): Promise<Identity> {
  if (answer.error !== undefined || !answer.code) {
    throw new IndexloomError('provider_refused', `The provider did not sign you in${errorCodeIn(answer)}.`, {
      remedy: 'Try again, or ask whoever runs the provider to give you this application.',
    });
  }
  const provider = await discover(client.issuer);
  if (answer.iss !== undefined && answer.iss !== provider.issuer) throw untrusted('it names another issuer');

  const request = await authorizationCodeRequest({
    code: answer.code,
    codeVerifier: attempt.codeVerifier,
    redirectURI: client.redirectUri,
    options: { clientId: client.clientId, clientSecret: client.clientSecret },
    tokenEndpoint: provider.token_endpoint,
    authentication: provider.token_endpoint_auth_methods_supported.includes('client_secret_basic') ? 'basic' : 'post',
  });
  const tokens = await ask(provider.token_endpoint, tokensSchema, { method: 'POST', ...request });

  let claims = await verifiedClaims(tokens.id_token, provider, client, attempt);
  // A provider may keep the address out of the ID token. It and its flag always come from the same place.
  if ((!claims.email || claims.email_verified === undefined) && provider.userinfo_endpoint) {
    const headers = { authorization: `Bearer ${tokens.access_token}` };
    const profile = await ask(provider.userinfo_endpoint, claimsSchema, { headers });
    if (profile.sub !== claims.sub) throw untrusted('its profile and its ID token are of different accounts');
    if (profile.email) claims = profile;
  }
  // Some providers send the flag as text.
  const isVerified = claims.email_verified === true || claims.email_verified === 'true';
  return { subject: claims.sub, email: claims.email ?? undefined, isVerified };
}

async function verifiedClaims(
  idToken: string,
  { issuer, jwks_uri: keys }: Discovery,
  { clientId }: OidcClient,
  { nonce }: Attempt,
): Promise<z.infer<typeof claimsSchema>> {
  const { payload } = await validateToken(idToken, keys, {
    issuer,
    audience: clientId,
    requiredClaims: ['sub', 'exp', 'iat'],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  }).catch((error: unknown) => {
    throw untrusted(`its ID token could not be verified (${toReport(error).message})`);
  });
  if (payload.nonce !== nonce) throw untrusted('its ID token is for another sign-in');
  if ((payload.azp ?? clientId) !== clientId) throw untrusted('its ID token is for another application');
  const { data } = claimsSchema.safeParse(payload);
  if (!data) throw untrusted('its ID token names no usable account');
  return data;
}

let discovered: { issuer: string; until: number; provider: Promise<Discovery> } | undefined;

/** Kept for a minute, so that strangers cannot use up our allowance at the provider. A failure is not kept. */
function discover(issuer: string): Promise<Discovery> {
  if (discovered?.issuer === issuer && discovered.until > Date.now()) return discovered.provider;
  const provider = ask(issuer + DISCOVERY_PATH, discoverySchema).then((found) => {
    if (plainIssuer(found.issuer) === issuer) return found;
    throw new IndexloomError('not_configured', `The provider at ${issuer} calls itself ${found.issuer}.`, {
      remedy: 'Set INDEXLOOM_OIDC_ISSUER to the address that the provider gives as its issuer.',
    });
  });
  discovered = { issuer, until: Date.now() + DISCOVERY_KEPT_MS, provider };
  provider.catch(() => (discovered = undefined));
  return provider;
}

/** Follows no redirect, which could take the client's secret elsewhere. No error quotes what was sent or received. */
async function ask<Schema extends z.ZodType>(
  url: string,
  schema: Schema,
  init?: RequestInit,
): Promise<z.output<Schema>> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const unreachable = (error: unknown): never => {
    const { code = 'no connection' } = Object((error as Error).cause) as { code?: string };
    const how = signal.aborted ? `did not answer within ${TIMEOUT_SECONDS} seconds` : `cannot be reached (${code})`;
    throw new IndexloomError('provider_unavailable', `The provider at ${new URL(url).host} ${how}.`, {
      remedy: 'Try again later, or sign in with a password.',
    });
  };
  const response = await fetch(url, { ...init, redirect: 'manual', signal }).catch(unreachable);
  const body: unknown = await response
    .json()
    .catch((error: unknown) => (error instanceof SyntaxError ? undefined : unreachable(error)));
  const { data, error } = schema.safeParse(body);
  if (response.ok && !error) return data;

  const lacking = error?.issues[0]?.path[0];
  const what = response.ok ? `no usable ${String(lacking ?? 'JSON')}` : `status ${response.status}${errorCodeIn(body)}`;
  throw new IndexloomError('provider_failed', `The provider answered ${url} with ${what}.`, {
    remedy: what.includes('invalid_client')
      ? 'Check INDEXLOOM_OIDC_CLIENT_ID and INDEXLOOM_OIDC_CLIENT_SECRET.'
      : 'Try again. If it goes on, check INDEXLOOM_OIDC_ISSUER, and that the provider uses https throughout.',
  });
}

/** Only a code is shown. A description is free text, which anyone could put into a link. */
function errorCodeIn(answer: unknown): string {
  const { error } = Object(answer) as { error?: unknown };
  return typeof error === 'string' && /^[a-z_]{1,40}$/.test(error) ? ` (${error})` : '';
}

function untrusted(reason: string): IndexloomError {
  return new IndexloomError('provider_untrusted', `The provider's answer was refused, because ${reason}.`, {
    remedy: "Try again. If it goes on, check the provider's settings and this server's clock.",
  });
}
