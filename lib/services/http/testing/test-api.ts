import { ROLES, type Role } from '@/lib/model/access';
import type { Endpoint, Reply } from '@/lib/model/api/endpoint';
import { apiUrl, type Arguments } from '@/lib/model/api/request';
import type { ErrorReport } from '@/lib/model/errors';
import { createKey } from '@/lib/services/access/keys';
import { commandContext } from '@/lib/services/context';
import { createTestStore, type TestStore } from '@/lib/store/testing';
import type { RouteHandler } from '../handle';
import { webStore } from '../web-store';

export const HOST = '127.0.0.1:3000';

type HeaderValues = Record<string, string>;

export interface Caller {
  /** The reply of a request that must succeed. */
  call<E extends Endpoint>(endpoint: E, values?: Arguments<E>): Promise<Reply<E>>;
  /** The status and the report of a request that must fail. */
  refusal<E extends Endpoint>(endpoint: E, values?: Arguments<E>): Promise<ErrorReport & { status: number }>;
  /** A body that is a string is sent as it stands. */
  send(endpoint: Endpoint, values?: { params?: object; query?: object; body?: unknown }): Promise<Response>;
}

export interface TestApi extends Record<Role | 'nobody', Caller> {
  store: TestStore;
  keys: Record<Role, string>;
  close(): Promise<void>;
}

function routeFileOf({ path }: Endpoint): string {
  return `app/api/v1${path.replaceAll('{', '[').replaceAll('}', ']')}/route.ts`;
}

/** Calls the route files as Next would, with these headers. */
export function callerWith(headers: HeaderValues): Caller {
  async function send(endpoint: Endpoint, values: object = {}): Promise<Response> {
    const { params = {}, body } = values as { params?: object; body?: unknown };
    const route: Record<string, RouteHandler> = await import(`${process.cwd()}/${routeFileOf(endpoint)}`);
    const request = new Request(`http://${HOST}${apiUrl(endpoint, values)}`, {
      method: endpoint.method,
      headers: { host: HOST, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const texts = Object.fromEntries(Object.entries(params).map(([key, value]) => [key, String(value)]));
    return route[endpoint.method]!(request, { params: Promise.resolve(texts) });
  }
  return {
    send,
    async call(endpoint, values) {
      const response = await send(endpoint, values);
      const text = await response.text();
      if (!response.ok) throw new Error(`${endpoint.method} ${endpoint.path} gave ${response.status}: ${text}`);
      return endpoint.response ? JSON.parse(text) : text;
    },
    async refusal(endpoint, values) {
      const response = await send(endpoint, values);
      if (response.ok) throw new Error(`${endpoint.method} ${endpoint.path} succeeded`);
      return { status: response.status, ...(await response.json()) };
    },
  };
}

/** The browser that got this reply. */
export function withCookieOf(response: Response, headers: HeaderValues = {}): Caller {
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
  return callerWith({ cookie: cookies.join('; '), ...headers });
}

/** The API on a database of its own, with a key for each role. One at a time: routes keep their store. */
export async function startTestApi(given?: TestStore, storedKeys?: Record<Role, string>): Promise<TestApi> {
  const store = given ?? (await createTestStore());
  Object.assign(process.env, { INDEXLOOM_DATABASE_URL: store.url, INDEXLOOM_SECRET: store.secret });
  const keys = { ...storedKeys } as Record<Role, string>;
  for (const role of ROLES) keys[role] ??= (await createKey(commandContext(store), { name: role, role })).key;
  const as = (role: Role) => callerWith({ authorization: `Bearer ${keys[role]}` });
  return {
    store,
    keys,
    nobody: callerWith({}),
    viewer: as('viewer'),
    editor: as('editor'),
    admin: as('admin'),
    async close() {
      await webStore().pool.end();
      await store.drop();
    },
  };
}
