import { test as base } from '@playwright/test';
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

/** Every page starts signed in as the admin. */
export const test = base.extend<object, WorkerFixtures>({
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
