import { test as base, type Page } from '@playwright/test';
import { loadSampleShop } from '@/lib/local/sample/sample-shop';
import { createTestDatabase, testServers, type TestDatabase } from '@/lib/local/testing';
import { apiClient, type Api } from '@/lib/local/testing/api-client';

export { expect } from '@playwright/test';
export { ADMIN } from '@/lib/local/testing/api-client';

/** For `test.use({ storageState: SIGNED_OUT })`. Signing out of the shared session would end it for every test. */
export const SIGNED_OUT = { cookies: [], origins: [] };

const { TEST_APP_URL: appUrl = '', TEST_APP_COOKIE: cookie = '' } = process.env;

interface WorkerFixtures {
  /** The admin's, as a Cookie header. */
  adminCookie: string;
  servers: ReturnType<typeof testServers>;
  /** The API, as the admin. */
  api: Api;
  /** A new database in which `sql` has been run; without `sql`, the sample shop. It is dropped at the end. */
  createSource(sql?: string): Promise<TestDatabase>;
}

function signedIn() {
  const attributes = { domain: new URL(appUrl).hostname, path: '/', expires: -1, httpOnly: true, secure: false };
  const cookies = cookie.split('; ').map((pair) => {
    const [name = '', value = ''] = pair.split(/=(.*)/);
    return { name, value, ...attributes, sameSite: 'Lax' as const };
  });
  return { cookies, origins: [] };
}

/** Until then a click or a keystroke is lost. Next adds this element once the page's scripts have taken over. */
export function hydrated(page: Page): Promise<void> {
  return page.locator('next-route-announcer').waitFor({ state: 'attached' });
}

/** An open page that loses its cookie goes to the sign-in by itself, which would cut the next visit short. */
export async function forgetSession(page: Page): Promise<void> {
  await page.mainFrame().goto('about:blank');
  await page.context().clearCookies();
}

/** Every page starts signed in as the admin, and `goto` and `reload` wait until it is hydrated. */
export const test = base.extend<object, WorkerFixtures>({
  page({ page }, provide) {
    const [goto, reload] = [page.goto.bind(page), page.reload.bind(page)];
    page.goto = (...args) => goto(...args).then((response) => hydrated(page).then(() => response));
    page.reload = (...args) => reload(...args).then((response) => hydrated(page).then(() => response));
    return provide(page);
  },
  baseURL: appUrl,
  storageState: signedIn(),
  launchOptions: [
    { executablePath: process.env.TEST_CHROMIUM, args: ['--disable-gpu', '--disable-quic'] },
    { scope: 'worker' },
  ],
  adminCookie: [cookie, { scope: 'worker' }],
  servers: [testServers(), { scope: 'worker' }],
  api: [({ adminCookie }, provide) => provide(apiClient(appUrl, adminCookie)), { scope: 'worker' }],
  createSource: [
    async ({ servers }, provide) => {
      const databases: TestDatabase[] = [];
      await provide(async (sql) => {
        const database = await createTestDatabase(sql, servers.postgres.url);
        databases.push(database);
        if (sql === undefined) await loadSampleShop(database.url);
        return database;
      });
      await Promise.all(databases.map((database) => database.drop()));
    },
    { scope: 'worker' },
  ],
});
