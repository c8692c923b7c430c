import { eq, sql } from 'drizzle-orm';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import type { Role } from '@/lib/model/access';
import * as access from '@/lib/model/api/access';
import * as session from '@/lib/model/api/session';
import { apiKeys, links, signInAttempts } from '@/lib/store/schema/access';
import { commandContext } from '../context';
import { callerWith, startTestApi, withCookieOf, type Caller, type TestApi } from '../http/testing/test-api';
import { createResetLink, createSetupLink } from './links';
import { signIn } from './sign-in';

const PASSWORD = 'a long enough password';
const PAST = sql`now() - interval '1 second'`;

let api: TestApi;
let admin: Caller;

beforeAll(async () => void (api = await startTestApi()));
afterAll(() => api.close());
afterEach(() => void vi.unstubAllEnvs());

const tokenOf = (link: string | undefined) => new URL(link!, 'http://localhost').searchParams.get('token')!;
const redeem = (link: string | undefined, body: object = {}) =>
  api.nobody.send(session.redeemLink, { body: { token: tokenOf(link), password: PASSWORD, ...body } });
const tryPassword = (email: string, password: string, caller = api.nobody) =>
  caller.send(session.signIn, { body: { email, password } });
const invite = async (email: string, role: Role, by = admin) =>
  (await by.call(access.inviteUser, { body: { email, role } })).url;

async function join(email: string, role: Role) {
  const browser = withCookieOf(await redeem(await invite(email, role)));
  return { browser, params: { id: (await browser.call(session.getSession)).id! } };
}

test('two setup links, used at once, make one admin, and then there are no more links', async () => {
  const made = [await createSetupLink(api.store), await createSetupLink(api.store)];
  const replies = await Promise.all(made.map((link) => redeem(link, { email: ' Admin@Example.com ' })));
  expect(replies.map((reply) => reply.status).sort()).toEqual([204, 422]);
  admin = withCookieOf(replies.find((reply) => reply.ok)!);

  expect(await admin.call(session.getSession)).toMatchObject({ name: 'admin@example.com', role: 'admin' });
  expect(await createSetupLink(api.store)).toBeUndefined();
  expect((await redeem('/setup?token=guess', { email: 'other@example.com' })).status).toBe(422);
});

describe('signing in', () => {
  test('sets a cookie that scripts cannot read, and signing out ends it', async () => {
    const reply = await tryPassword('ADMIN@example.com', PASSWORD);
    expect(reply.headers.get('set-cookie')).toMatch(/^indexloom\.session_token=.*HttpOnly; SameSite=Lax$/);
    const browser = withCookieOf(reply);
    await browser.call(session.signOut);
    expect(await browser.refusal(session.getSession)).toMatchObject({ status: 401, code: 'not_signed_in' });
  });

  test('behind TLS the cookie is secure, and links use the public URL', async () => {
    vi.stubEnv('INDEXLOOM_PUBLIC_URL', 'https://indexloom.example.com/');
    const headers = await signIn(
      { ...api.store },
      { email: 'admin@example.com', password: PASSWORD },
      new Request('http://localhost'),
    );
    expect(headers.getSetCookie()).toEqual([
      expect.stringMatching(/^__Secure-indexloom\.session_token=.*; Secure/),
      expect.stringMatching(/^indexloom\.browser_.*; Secure/),
    ]);
    expect(await invite('remote@example.com', 'viewer')).toMatch(/^https:\/\/indexloom\.example\.com\/invite\?token=/);
  });

  test('an unknown address and a wrong password get the same answer', async () => {
    const unknown = await tryPassword('unknown@example.com', PASSWORD);
    const wrong = await tryPassword('admin@example.com', 'not the password');
    expect([unknown.status, await unknown.json()]).toEqual([401, await wrong.json()]);
  });

  test('ten guesses close an account for a while, however many come at once and whatever their headers say', async () => {
    await join('guessed@example.com', 'viewer');
    const guesses = Array.from({ length: 14 }, (_, n) =>
      tryPassword('guessed@example.com', `guess ${n}`, callerWith({ 'x-forwarded-for': `192.0.2.${n}` })),
    );
    const statuses = (await Promise.all(guesses)).map((reply) => reply.status).sort();
    expect(statuses).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    expect((await tryPassword(' Guessed@example.com', PASSWORD)).status).toBe(429);
    expect((await tryPassword('admin@example.com', PASSWORD)).status).toBe(204);

    await api.store.db.update(signInAttempts).set({ resetAt: PAST });
    expect((await tryPassword('guessed@example.com', PASSWORD)).status).toBe(204);
  });

  test("a stranger's guesses keep out neither other users, nor a browser that has signed in before", async () => {
    const { browser } = await join('targeted@example.com', 'viewer');
    await tryPassword('targeted@example.com', 'a guess');
    await tryPassword('nobody@example.com', 'a guess');
    await api.store.db.update(signInAttempts).set({ count: 1000 });
    const status = async (...args: Parameters<typeof tryPassword>) => (await tryPassword(...args)).status;

    expect(await status('admin@example.com', PASSWORD)).toBe(204);
    expect(await status('targeted@example.com', PASSWORD, browser)).toBe(204);
    // That sign-in gave the stranger no new guesses, and an address with no user is closed like any other.
    expect([await status('targeted@example.com', PASSWORD), await status('nobody@example.com', PASSWORD)]).toEqual([
      429, 429,
    ]);
    expect(await status('targeted@example.com', PASSWORD, admin)).toBe(429);
    await browser.call(session.changePassword, {
      body: { currentPassword: PASSWORD, newPassword: 'the next password' },
    });

    // The new password has voided the mark, so these count against the address.
    await tryPassword('targeted@example.com', 'a guess');
    await api.store.db.update(signInAttempts).set({ count: 10 });
    expect(await status('targeted@example.com', 'the next password', browser)).toBe(429);
    await api.store.db.delete(signInAttempts);
  });

  test('a known browser has ten guesses too, and a mark cannot be made up', async () => {
    const reply = await tryPassword('admin@example.com', PASSWORD);
    await tryPassword('admin@example.com', 'a slip', withCookieOf(reply));
    await api.store.db.update(signInAttempts).set({ count: 10 });
    expect((await tryPassword('admin@example.com', PASSWORD, withCookieOf(reply))).status).toBe(429);

    await tryPassword('admin@example.com', 'a guess');
    await api.store.db.update(signInAttempts).set({ count: 10 });
    const cookie = reply.headers.getSetCookie()[1]!.split(';')[0]!.replace('=', '=another');
    expect((await tryPassword('admin@example.com', PASSWORD, callerWith({ cookie }))).status).toBe(429);
    await api.store.db.delete(signInAttempts);
  });
});

describe('invitations', () => {
  test('a link gives its own address and role, once', async () => {
    const link = await invite('editor@example.com', 'editor');
    const browser = withCookieOf(await redeem(link, { email: 'someone-else@example.com' }));
    expect(await browser.call(session.getSession)).toMatchObject({ name: 'editor@example.com', role: 'editor' });
    expect(await (await redeem(link)).json()).toMatchObject({ code: 'link_invalid' });
    const again = { body: { email: 'editor@example.com', role: 'admin' as const } };
    expect(await admin.refusal(access.inviteUser, again)).toMatchObject({ status: 409 });
  });

  test('a short password is refused, and the link is not used up', async () => {
    const link = await invite('careful@example.com', 'viewer');
    expect((await redeem(link, { password: 'short' })).status).toBe(400);
    expect((await redeem(link)).status).toBe(204);
  });

  test('a link that was replaced, revoked or has expired does not work', async () => {
    const replaced = await invite('late@example.com', 'admin');
    const revoked = await invite('late@example.com', 'viewer');
    expect((await redeem(replaced)).status).toBe(422);
    const { id } = (await admin.call(access.listInvitations)).items.find(({ email }) => email === 'late@example.com')!;
    await admin.call(access.revokeInvitation, { params: { id } });
    expect((await redeem(revoked)).status).toBe(422);

    const expired = await invite('late@example.com', 'viewer');
    await api.store.db.update(links).set({ expiresAt: PAST });
    expect((await redeem(expired)).status).toBe(422);
    expect((await admin.call(access.listInvitations)).items).toEqual([]);
  });
});

describe('users', () => {
  test('a new role and a removal hold from the next request, and void the links of a former admin', async () => {
    const { browser, params } = await join('second@example.com', 'admin');
    const backDoor = await invite('back-door@example.com', 'admin', browser);
    await admin.call(access.changeRole, { params, body: { role: 'viewer' } });
    expect(await browser.refusal(access.listUsers)).toMatchObject({ status: 403 });
    expect((await redeem(backDoor)).status).toBe(422);
    await admin.call(access.removeUser, { params });
    expect(await browser.refusal(session.getSession)).toMatchObject({ status: 401 });
  });

  test('the only admin cannot be removed or demoted', async () => {
    const params = { id: (await admin.call(session.getSession)).id! };
    expect(await admin.refusal(access.removeUser, { params })).toMatchObject({ code: 'last_admin' });
    expect(await admin.refusal(access.changeRole, { params, body: { role: 'editor' } })).toMatchObject({
      code: 'last_admin',
    });
  });

  test('changing a password needs the old one, and ends the other sessions', async () => {
    const { browser } = await join('changer@example.com', 'viewer');
    const wrong = { body: { currentPassword: 'wrong', newPassword: 'the next password' } };
    expect(await browser.refusal(session.changePassword, wrong)).toMatchObject({ code: 'wrong_password' });
    const reply = await browser.send(session.changePassword, { body: { ...wrong.body, currentPassword: PASSWORD } });
    expect(await withCookieOf(reply).call(session.getSession)).toMatchObject({ name: 'changer@example.com' });
    expect(await browser.refusal(session.getSession)).toMatchObject({ status: 401 });
    expect((await tryPassword('changer@example.com', PASSWORD)).status).toBe(401);
  });

  test('a reset link from the command line lets a locked-out user in, and signs everyone else out', async () => {
    const { browser } = await join('forgetful@example.com', 'editor');
    await tryPassword('forgetful@example.com', 'a first guess');
    await api.store.db.update(signInAttempts).set({ count: 50 });
    const { path } = await createResetLink(commandContext(api.store), { email: ' Forgetful@example.com' });
    expect((await redeem(path, { password: 'remembered at last' })).status).toBe(204);
    expect(await browser.refusal(session.getSession)).toMatchObject({ status: 401 });
    expect((await tryPassword('forgetful@example.com', 'remembered at last')).status).toBe(204);
  });
});

describe('what was made with an access goes with it', () => {
  async function keyBy(maker: Caller, name: string) {
    const { id, key } = await maker.call(access.createKey, { body: { name, role: 'admin' } });
    return { params: { id }, ...callerWith({ authorization: `Bearer ${key}` }) };
  }
  const work = (...callers: Caller[]) =>
    Promise.all(callers.map(async (caller) => (await caller.send(session.getSession)).ok));
  const names = (keys: { name: string }[]) => keys.map(({ name }) => name);

  test('a revoked key takes its links and its keys along', async () => {
    const leaked = await keyBy(admin, 'leaked');
    const child = await keyBy(leaked, 'its child');
    const made = [await invite('one@example.com', 'admin', leaked), await invite('two@example.com', 'admin', child)];
    await admin.call(access.revokeKey, { params: leaked.params });
    expect(await work(leaked, child)).toEqual([false, false]);
    expect([(await redeem(made[0])).status, (await redeem(made[1])).status]).toEqual([422, 422]);
  });

  test('a key can retire the key that made it', async () => {
    const old = await keyBy(admin, 'outgoing');
    const next = await keyBy(old, 'incoming');
    await next.call(access.revokeKey, { params: old.params });
    expect(await work(old, next)).toEqual([false, true]);
  });

  test('a link dies with a key that has expired or is gone, whatever takes its name', async () => {
    const link = await invite('three@example.com', 'admin', await keyBy(admin, 'brief'));
    await api.store.db.update(apiKeys).set({ expiresAt: PAST }).where(eq(apiKeys.name, 'brief'));
    expect((await redeem(link)).status).toBe(422);
    await api.store.db.delete(apiKeys).where(eq(apiKeys.name, 'brief'));
    const namesake = await keyBy(admin, 'brief');
    expect((await redeem(link)).status).toBe(422);
    expect(JSON.stringify(await admin.call(access.listInvitations))).not.toContain('three@');
    expect((await redeem(await invite('three@example.com', 'viewer', namesake))).status).toBe(204);
  });

  test('removing an admin lists and revokes their keys, also those made through a key that is gone', async () => {
    const { browser, params } = await join('leaver@example.com', 'admin');
    const [own, between] = [await keyBy(browser, 'own'), await keyBy(browser, 'between')];
    const distant = await keyBy(between, 'distant');
    await admin.call(access.revokeKey, { params: between.params, query: { keepKeys: true } });
    const unrelated = await keyBy(await keyBy(admin, 'between'), 'unrelated');
    const listed = await admin.call(access.listKeys, { query: { madeBy: params.id } });
    expect(names(listed.items)).toEqual(['distant', 'own']);
    expect(names((await admin.call(access.removeUser, { params })).revokedKeys)).toEqual(['distant', 'own']);
    expect(await work(own, distant, unrelated)).toEqual([false, false, true]);
  });

  test('demoting an admin revokes their keys unless told not to', async () => {
    const { browser, params } = await join('demoted@example.com', 'admin');
    const key = await keyBy(browser, 'deploys');
    const kept = await admin.call(access.changeRole, { params, body: { role: 'editor', keepKeys: true } });
    expect([names(kept.keptKeys), await work(key)]).toEqual([['deploys'], [true]]);
    for (const role of ['admin', 'viewer'] as const) await admin.call(access.changeRole, { params, body: { role } });
    expect(await work(key)).toEqual([false]);
  });
});

test('invitations and reset links that are asked for at once leave one of each', async () => {
  const { params } = await join('twice@example.com', 'viewer');
  await Promise.all([
    ...Array.from({ length: 5 }, () => invite('doubled@example.com', 'viewer')),
    ...Array.from({ length: 5 }, () => admin.call(access.createResetLink, { params })),
  ]);
  for (const email of ['doubled@example.com', 'twice@example.com'])
    expect(await api.store.db.$count(links, eq(links.email, email))).toBe(1);
});

test('the audit filter looks at details too', async () => {
  const { items } = await admin.call(access.listAuditEvents, { query: { search: 'from admin to editor' } });
  expect(items).toMatchObject([{ subject: 'demoted@example.com' }]);
});

test('a key has its role until it expires or is revoked', async () => {
  const { id, key } = await admin.call(access.createKey, {
    body: { name: 'deploy', role: 'editor', expiresInDays: 1 },
  });
  const script = callerWith({ authorization: `Bearer ${key}` });
  expect(await script.call(session.getSession)).toMatchObject({ kind: 'key', name: 'key deploy', role: 'editor' });
  const listed = (await admin.call(access.listKeys)).items.find((item) => item.id === id);
  expect(listed).toMatchObject({ prefix: key.slice(0, 10), lastUsedAt: expect.any(String) });
  await admin.call(access.revokeKey, { params: { id } });
  expect(await script.refusal(session.getSession)).toMatchObject({ status: 401 });

  await api.store.db.update(apiKeys).set({ expiresAt: PAST });
  expect(await api.viewer.refusal(session.getSession)).toMatchObject({ status: 401 });
});

test('the audit log says who changed what, a page at a time', async () => {
  const query = { search: 'SECOND@', limit: 3 };
  const first = await admin.call(access.listAuditEvents, { query });
  const second = await admin.call(access.listAuditEvents, { query: { ...query, cursor: Number(first.nextCursor) } });
  expect(second.nextCursor).toBeNull();
  expect([...first.items, ...second.items].map(({ actor, action, subject }) => [actor, action, subject])).toEqual([
    ['admin@example.com', 'user.remove', 'second@example.com'],
    ['admin@example.com', 'user.change_role', 'second@example.com'],
    ['second@example.com', 'invitation.create', 'back-door@example.com'],
    ['second@example.com', 'user.join', 'second@example.com'],
    ['admin@example.com', 'invitation.create', 'second@example.com'],
  ]);
});
