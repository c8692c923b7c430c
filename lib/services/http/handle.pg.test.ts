import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { freePort } from '@/lib/local/testing';
import { listAuditEvents } from '@/lib/model/api/access';
import { createConnection, getConnection } from '@/lib/model/api/connections';
import { endpoint, timestamp } from '@/lib/model/api/endpoint';
import { getSession, signIn, signOut } from '@/lib/model/api/session';
import { getReadiness } from '@/lib/model/api/system';
import { openStore } from '@/lib/store/store';
import { checkReadiness } from '../check-readiness';
import { errorResponse } from './error-response';
import { handlePublic, type RouteHandler } from './handle';
import { callerWith, HOST, startTestApi, type TestApi } from './testing/test-api';
import { webLog } from './web-log';

let api: TestApi;

beforeAll(async () => void (api = await startTestApi()));
afterAll(() => api.close());
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

const viewerWith = (headers: object) => callerWith({ authorization: `Bearer ${api.keys.viewer}`, ...headers });

describe('the Host header', () => {
  test.each(['localhost:3000', '127.0.0.1', '[::1]:3000', '192.0.2.7:80'])('%s is answered', async (host) => {
    expect((await viewerWith({ host }).send(getSession)).status).toBe(200);
  });

  test('another name is refused until a variable lists it', async () => {
    const named = viewerWith({ host: 'Web.example.com:3000', 'x-forwarded-host': 'localhost' });
    expect(await named.refusal(getSession)).toMatchObject({ status: 421, code: 'unknown_host' });
    vi.stubEnv('INDEXLOOM_ALLOWED_HOSTS', 'other.example.com, web.example.com');
    expect((await named.send(getSession)).status).toBe(200);
  });
});

describe('a write', () => {
  test.each([
    [{ origin: 'https://elsewhere.example.com' }, 403],
    [{ origin: 'http://127.0.0.1:4000' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ origin: `http://${HOST}`, 'sec-fetch-site': 'same-origin' }, 204],
    [{ origin: `http://${HOST}` }, 204],
    [{}, 204],
  ])('with %j gets %i', async (headers, status) => {
    expect((await viewerWith(headers).send(signOut)).status).toBe(status);
  });

  test('passes through a proxy that rewrites Host, given the public URL', async () => {
    const proxied = viewerWith({ origin: 'https://indexloom.example.com' });
    expect(await proxied.refusal(signOut)).toMatchObject({ code: 'cross_site' });
    vi.stubEnv('INDEXLOOM_PUBLIC_URL', 'https://indexloom.example.com');
    expect((await proxied.send(signOut)).status).toBe(204);
  });
});

describe('bad input', () => {
  test.each([
    ['broken JSON', '{"password": "hunter2', 400, /^The request's body is not valid JSON\.$/],
    ['a misspelt key', { name: 'a', settings: { type: 'stdout', prety: true } }, 400, /pretty/],
    ['deep nesting', `{"name":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 400, /nested more than 100/],
    ['a huge body', { name: 'x'.repeat(6_000_000) }, 413, /over 5120 KiB/],
  ])('%s is refused with its cause', async (_, body, status, cause) => {
    const response = await api.admin.send(createConnection, { body });
    const { message, remedy = '' } = await response.json();
    expect([response.status, `${message} ${remedy}`.trim()]).toEqual([status, expect.stringMatching(cause)]);
  });

  test('a public route takes only a small body', async () => {
    expect((await api.nobody.send(signIn, { body: ' '.repeat(20_000) })).status).toBe(413);
  });

  test('a malformed id is not found, and a bad query is refused', async () => {
    expect(await api.viewer.refusal(getConnection, { params: { id: 'abc' } })).toMatchObject({ status: 404 });
    for (const query of [{ limit: 201 }, { cursor: 'x' }, { search: 'a\0b' }]) {
      expect((await api.admin.send(listAuditEvents, { query })).status).toBe(400);
    }
  });

  test('a body with a byte-order mark works like a clean one', async () => {
    const body = '\uFEFF{"name": " out ", "settings": {"type": "stdout"}}\r\n';
    expect(await (await api.admin.send(createConnection, { body })).json()).toMatchObject({ name: 'out' });
  });
});

describe('replies', () => {
  const base = { method: 'GET', path: '/example', summary: 'An example', role: 'public' } as const;
  const get = (handler: RouteHandler, search = '') =>
    handler(new Request(`http://${HOST}/${search}`, { headers: { host: HOST } }), { params: Promise.resolve({}) });

  test('hold only the declared keys, with times as text', async () => {
    const query = z.object({ tag: z.array(z.string()).optional() });
    const declared = endpoint({ ...base, query, response: query.extend({ at: timestamp }) });
    const handler = handlePublic(declared, (_, input) => ({ ...input.query, at: new Date(0), sealed: 'never sent' }));
    expect(await (await get(handler, '?tag=a')).json()).toEqual({ tag: ['a'], at: '1970-01-01T00:00:00.000Z' });
  });

  test('text is streamed, under a file name that cannot break its header', async () => {
    async function* lines() {
      yield* ['a\n', 'ü\n'];
    }
    const reply = { text: lines(), filename: 'x"\r\ny.csv' };
    const response = await get(handlePublic(endpoint({ ...base, produces: 'text/csv' }), () => reply));
    expect(response.headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''x%22%0D%0Ay.csv");
    expect(await response.text()).toBe('a\nü\n');
  });

  test('an unexpected failure goes to the log, and not to the caller', async () => {
    const logged = vi.spyOn(webLog, 'error').mockReturnValue();
    const response = await get(handlePublic(endpoint(base), () => Promise.reject(new Error('an inner detail'))));
    expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining('an inner detail')]);
    expect(logged).toHaveBeenCalledWith(expect.anything(), 'an inner detail');
  });
});

test("readiness follows the app's database", async () => {
  expect(await api.nobody.call(getReadiness)).toEqual({ status: 'ok', workers: 0 });
  vi.spyOn(webLog, 'error').mockReturnValue();
  const absent = openStore({ url: `postgres://127.0.0.1:${await freePort()}/app`, secret: '', role: 'test' });
  expect(await checkReadiness(absent).catch(errorResponse)).toMatchObject({ status: 503 });
});
