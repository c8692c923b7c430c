import { generateKeyPairSync, sign, type KeyObject } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { eq, sql } from 'drizzle-orm';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Role } from '@/lib/model/access';
import * as access from '@/lib/model/api/access';
import * as session from '@/lib/model/api/session';
import { encrypt } from '@/lib/store/encryption';
import { accounts, links } from '@/lib/store/schema/access';
import { HOST, startTestApi, withCookieOf } from '../http/testing/test-api';
import { webLog } from '../http/web-log';
import { oidcSettings } from './oidc-settings';
import { offerSingleSignOn } from './single-sign-on';
import { startIdentityProvider } from './testing/identity-provider';

const APP = `http://${HOST}`;
const MEMBER = { email: 'member@example.com', password: 'a long enough password' };

const [api, provider] = await Promise.all([startTestApi(), startIdentityProvider(APP)]);
const logged = vi.spyOn(webLog, 'warn').mockReturnValue();
const invite = async (email: string, role: Role) =>
  new URL((await api.admin.call(access.inviteUser, { body: { email, role } })).url).searchParams.get('token')!;
await api.nobody.call(session.redeemLink, { body: { token: await invite(MEMBER.email, 'viewer'), ...MEMBER } });

const useEnv = (env: object) => Object.entries(env).forEach(([name, value]) => vi.stubEnv(name, value));
beforeEach(() => useEnv(provider.env));
afterEach(() => {
  vi.unstubAllEnvs().useRealTimers();
  provider.alterations.clear();
  provider.claims.clear();
});
afterAll(() => Promise.all([api.close(), provider.close()]));

/** Goes to the provider and submits its form, as a browser would. Gives what the provider sends back. */
async function visitProvider(form: Record<string, string>, next?: string) {
  const started = await api.nobody.send(session.startSingleSignOn, { query: { next } });
  const jar = new Map<string, string>();
  let url = new URL(started.headers.get('location')!);
  while (url.origin !== APP) {
    const submit = url.pathname.startsWith('/interaction/') && { method: 'POST', body: new URLSearchParams(form) };
    const reply = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...jar.values()].join('; ') },
      ...submit,
    });
    for (const cookie of reply.headers.getSetCookie()) jar.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    if (!reply.headers.has('location')) throw new Error(await reply.text());
    url = new URL(reply.headers.get('location')!, url);
  }
  return { browser: withCookieOf(started), query: Object.fromEntries(url.searchParams) };
}

async function signInAs(account: string, next?: string) {
  const { browser, query } = await visitProvider({ account }, next);
  return browser.send(session.finishSingleSignOn, { query });
}

/** What the sign-in page says to a browser that got this reply, which must not have signed it in. */
function refusalIn(reply: Response) {
  const { pathname, searchParams } = new URL(reply.headers.get('location')!, APP);
  expect([reply.status, pathname, reply.headers.get('set-cookie') ?? '']).toEqual([
    303,
    '/sign-in',
    expect.not.stringContaining('session_token'),
  ]);
  const { message, remedy } = offerSingleSignOn(api.store, searchParams.get('refusal')!).problem!;
  return `${message} ${remedy}`;
}

const trailOf = async (search: string) =>
  (await api.admin.call(access.listAuditEvents, { query: { search } })).items
    .map(({ action, detail }) => `${action}: ${detail}`)
    .reverse();

test('an invitation lets its address in with our role and no password, until the user is removed', async () => {
  const token = await invite('joiner@example.com', 'editor');
  provider.claims.set('Joiner@Example.com', { role: 'admin' });
  const replies = await Promise.all([1, 2].map(() => signInAs('Joiner@Example.com', '/runs?status=failed')));
  expect(replies.map(({ headers }) => headers.get('location'))).toEqual(Array(2).fill(`${APP}/runs?status=failed`));
  const browser = withCookieOf(replies[0]!);
  const actor = await browser.call(session.getSession);
  expect(actor).toMatchObject({ name: 'joiner@example.com', role: 'editor' });
  expect(await api.nobody.refusal(session.inspectLink, { body: { token } })).toMatchObject({ code: 'link_invalid' });

  expect(await api.store.db.$count(accounts, eq(accounts.userId, actor.id!))).toBe(0);
  expect(await browser.call(session.getPasswordStatus)).toEqual({ isSet: false });
  const body = { currentPassword: 'none', newPassword: MEMBER.password };
  expect(await browser.refusal(session.changePassword, { body })).toMatchObject({ code: 'no_password' });
  expect((await api.nobody.send(session.signIn, { body: { ...MEMBER, email: actor.name } })).status).toBe(401);

  await api.admin.call(access.removeUser, { params: { id: actor.id! } });
  expect((await browser.send(session.getSession)).status).toBe(401);
  expect(refusalIn(await signInAs('Joiner@Example.com'))).toContain('joiner@example.com is not a user');
  await signInAs('Joiner@Example.com');
  expect(await trailOf('joiner@')).toEqual([
    'invitation.create: as editor',
    'user.join: as editor, by single sign-on and an invitation from key admin',
    'user.sign_in: by single sign-on',
    'user.remove: null',
    'user.refuse: not a user, and not invited',
  ]);
});

test('a user keeps their role and their password, with settings as people type them', async () => {
  useEnv({
    INDEXLOOM_OIDC_ISSUER: ` ${provider.issuer}/.well-known/openid-configuration\n`,
    INDEXLOOM_OIDC_CLIENT_ID: 'indexloom ',
  });
  provider.claims.set(MEMBER.email, { email_verified: 'true' });
  const browser = withCookieOf(await signInAs(MEMBER.email));
  expect(await browser.call(session.getSession)).toMatchObject({ name: MEMBER.email, role: 'viewer' });
  expect(await browser.call(session.getPasswordStatus)).toEqual({ isSet: true });
  await api.nobody.call(session.signIn, { body: MEMBER });
});

test.each(['//elsewhere.example.com', '/\\elsewhere.example.com', `${APP}@example.com/`, `/${'long'.repeat(500)}`])(
  'the page after a sign-in is one of ours (%#)',
  async (next) =>
    expect(new URL((await signInAs(MEMBER.email, next)).headers.get('location')!, APP).href).toBe(`${APP}/`),
);

test.each([
  [{ email_verified: false }, 'does not say that member@example.com is verified'],
  [{ email_verified: 'false' }, 'does not say that member@example.com is verified'],
  [{ email_verified: undefined }, 'does not say that member@example.com is verified'],
  [{ email: undefined }, 'no usable email address'],
  [{ email: '\u212Aelvin@example.com' }, 'no usable email address'],
])('the claims %j are refused', async (claims, reason) => {
  provider.claims.set(MEMBER.email, claims);
  expect(refusalIn(await signInAs(MEMBER.email))).toContain(reason);
});

test('an invitation is not used up by an unverified address, and does not work once it has expired', async () => {
  await invite('late@example.com', 'admin');
  provider.claims.set('impostor', { email: 'late@example.com', email_verified: false });
  expect(refusalIn(await signInAs('impostor'))).toContain('verified');
  expect((await api.admin.call(access.listInvitations)).items).toHaveLength(1);
  await api.store.db.update(links).set({ expiresAt: sql`now() - interval '1 second'` });
  expect(refusalIn(await signInAs('late@example.com'))).toContain('has no open invitation');
});

test('an answer works once, for ten minutes, in the browser that asked and from the issuer that was asked', async () => {
  const [{ browser, query }, other] = [
    await visitProvider({ account: MEMBER.email }),
    await visitProvider({ deny: 'yes' }),
  ];
  const finish = (caller = browser, changes = {}) =>
    caller.send(session.finishSingleSignOn, { query: { ...query, ...changes } });
  for (const reply of [
    await finish(api.nobody),
    await finish(other.browser),
    await finish(browser, { state: undefined }),
  ])
    expect(refusalIn(reply)).toContain('was started somewhere else');
  expect(refusalIn(await finish(browser, { iss: 'https://other.example.com' }))).toContain('another issuer');
  expect(refusalIn(await finish(other.browser, { ...other.query, code: undefined }))).toContain(
    'did not sign you in (access_denied)',
  );
  expect(refusalIn(await finish(browser, { error: 'Call this number' }))).toContain('did not sign you in. ');

  expect((await finish()).headers.getSetCookie()).toEqual([
    expect.stringMatching(/^indexloom\.session_token=.*HttpOnly/),
    expect.stringMatching(/^indexloom\.oauth_state=; Max-Age=0/),
  ]);
  expect(refusalIn(await finish())).toContain('invalid_grant');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 601_000 });
  expect(refusalIn(await finish())).toContain('has expired');
});

function reissueIdToken(changes: object, key: KeyObject = provider.privateKey) {
  provider.alterations.set('/token', (tokens) => {
    const [header, payload] = tokens.id_token!.split('.');
    const claims = { ...JSON.parse(Buffer.from(payload!, 'base64url').toString()), ...changes };
    const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString('base64url')}`;
    return { ...tokens, id_token: `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}` };
  });
}

test.each([
  [{ aud: 'another' }, '"aud"'],
  [{ iss: 'https://other.example.com' }, '"iss"'],
  [{ exp: 1 }, '"exp"'],
  [{ nonce: undefined }, 'for another sign-in'],
  [{ aud: ['indexloom', 'another'], azp: 'another' }, 'for another application'],
  [{ sub: 'another' }, 'of different accounts'],
])('an ID token with %j is refused', async (changes, reason) => {
  reissueIdToken(changes);
  expect(refusalIn(await signInAs(MEMBER.email))).toContain(reason);
});

test("an ID token may hold the address itself, but must be there and have the provider's signature", async () => {
  const claims = { email: MEMBER.email, email_verified: true };
  reissueIdToken(claims);
  expect(await withCookieOf(await signInAs('opaque')).call(session.getSession)).toMatchObject({ name: MEMBER.email });
  reissueIdToken(claims, generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey);
  expect(refusalIn(await signInAs('opaque'))).toContain('signature verification failed');
  provider.alterations.set('/token', (tokens) => ({ ...tokens, id_token: undefined }));
  expect(refusalIn(await signInAs(MEMBER.email))).toContain('no usable id_token');
});

test('a wrong secret and a wrong issuer are named, and no secret is shown or logged', async () => {
  useEnv({ INDEXLOOM_OIDC_CLIENT_SECRET: 'a-mistaken-secret' });
  expect(refusalIn(await signInAs(MEMBER.email))).toMatch(/invalid_client.*INDEXLOOM_OIDC_CLIENT_SECRET/);
  expect(JSON.stringify(logged.mock.calls)).toMatch(/^(?!.*a-mistaken-secret).*invalid_client/);

  const start = async () => refusalIn(await api.nobody.send(session.startSingleSignOn));
  useEnv({ INDEXLOOM_OIDC_ISSUER: `${provider.issuer}/realms/absent` });
  expect(await start()).toMatch(/status 404.*INDEXLOOM_OIDC_ISSUER/);
  useEnv(provider.env);
  provider.alterations.set('/.well-known/openid-configuration', (found) => ({
    ...found,
    issuer: 'https://other.example.com',
  }));
  expect(await start()).toContain('calls itself https://other.example.com');
  provider.alterations.set('/.well-known/openid-configuration', (found) => ({
    ...found,
    userinfo_endpoint: 'file:///profile',
  }));
  expect(await start()).toContain('no usable userinfo_endpoint');
});

test('while the provider hangs or is down, passwords and sessions work', async () => {
  const silent = createServer().listen(0, '127.0.0.1');
  await once(silent, 'listening');
  useEnv({ INDEXLOOM_OIDC_ISSUER: `http://127.0.0.1:${(silent.address() as AddressInfo).port}` });
  const patience = new AbortController();
  vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(patience.signal);
  const waiting = api.nobody.send(session.startSingleSignOn);
  const [socket] = (await once(silent, 'connection')) as [Socket];

  const browser = withCookieOf(await api.nobody.send(session.signIn, { body: MEMBER }));
  expect(await browser.call(session.getSession)).toMatchObject({ name: MEMBER.email });
  patience.abort();
  expect(refusalIn(await waiting)).toContain('did not answer within 10 seconds');
  silent.close();
  socket.destroy();
  expect(refusalIn(await api.nobody.send(session.startSingleSignOn))).toContain('cannot be reached');
});

test('behind a proxy, it starts and ends at the public address', async () => {
  useEnv({ INDEXLOOM_PUBLIC_URL: 'https://indexloom.example.com/' });
  expect(offerSingleSignOn(api.store)).toEqual({ url: 'https://indexloom.example.com/api/v1/session/oidc' });
  const { headers } = await api.nobody.send(session.startSingleSignOn);
  expect(new URL(headers.get('location')!).searchParams.get('redirect_uri')).toBe(
    'https://indexloom.example.com/api/v1/session/oidc/callback',
  );
});

test('the page shows only a refusal of our own, and says what is wrong with the settings', () => {
  const stored = encrypt(api.store.secret, JSON.stringify({ code: 'any', message: 'a stored secret' }));
  for (const refusal of ['made up', stored]) expect(offerSingleSignOn(api.store, refusal).problem).toBeUndefined();
  useEnv({ INDEXLOOM_OIDC_CLIENT_SECRET: ' ' });
  expect(offerSingleSignOn(api.store)).toEqual({
    problem: expect.objectContaining({ message: 'Single sign-on also needs INDEXLOOM_OIDC_CLIENT_SECRET.' }),
  });

  const issuerOf = (issuer: string) => oidcSettings({ ...provider.env, INDEXLOOM_OIDC_ISSUER: issuer })?.issuer;
  expect(issuerOf('https://Login.example.com:443/staff/')).toBe('https://login.example.com/staff');
  for (const issuer of ['login.example.com', 'http://login.example.com', 'https://u:p@login.example.com'])
    expect(() => issuerOf(issuer)).toThrow('INDEXLOOM_OIDC_ISSUER is not the address of an issuer');
  expect(oidcSettings({})).toBeUndefined();
});
