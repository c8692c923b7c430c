import { API_ROOT, type Endpoint, type Reply } from '@/lib/model/api/endpoint';
import { apiUrl, type Arguments } from '@/lib/model/api/request';
import { SETUP_LINK, type Launched } from './app';

export const ADMIN = { email: 'admin@example.com', password: 'correct horse battery' };

/** Calls an endpoint of `lib/model/api`, and throws what the server said unless it succeeds. */
export type Api = <E extends Endpoint>(endpoint: E, values?: Arguments<E>) => Promise<Reply<E>>;

async function send(url: string, method: string, body: unknown, cookie = ''): Promise<Response> {
  const headers = { cookie, 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}: ${await response.text()}`);
  return response;
}

export function apiClient(appUrl: string, cookie: string): Api {
  return async (endpoint, values = {} as never) => {
    const body = 'body' in values ? values.body : undefined;
    const response = await send(appUrl + apiUrl(endpoint, values), endpoint.method, body, cookie);
    return endpoint.response ? response.json() : response.text();
  };
}

/** Creates the first admin through the link that the command prints, and resolves to the app's URL. */
export async function createFirstAdmin(app: Launched): Promise<string> {
  const [, appUrl = '', token] = await app.prints(SETUP_LINK);
  await send(`${appUrl}${API_ROOT}/links/redeem`, 'POST', { token, ...ADMIN });
  return appUrl;
}

/** Resolves to the value of a Cookie header. */
export async function signIn(appUrl: string, credentials = ADMIN): Promise<string> {
  const { headers } = await send(`${appUrl}${API_ROOT}/session`, 'POST', credentials);
  return headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
}
