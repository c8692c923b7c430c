import { mkdir, writeFile } from 'node:fs/promises';
import { createFirstAdmin, signIn } from '@/lib/local/testing/api-client';
import { startTestServers } from '@/lib/local/testing/test-servers';
import { buildWeb } from '@/scripts/build-web.js';
import { startApp } from './app';
import { provideChromium } from './chromium';

/** Starts a throwaway stack from the production build, unless TEST_APP_URL points at a running app. */
export default async function globalSetup(): Promise<() => Promise<void>> {
  process.env.TEST_CHROMIUM = await provideChromium();
  if (!process.env.TEST_APP_URL) buildWeb();
  const stopServers = await startTestServers();
  let app: Awaited<ReturnType<typeof startApp>> | undefined;

  async function tearDown(): Promise<void> {
    if (app) {
      await app.close();
      await mkdir('test-results', { recursive: true });
      await writeFile('test-results/app.log', app.output());
    }
    await stopServers();
  }

  try {
    if (!process.env.TEST_APP_URL) {
      app = await startApp();
      process.env.TEST_APP_URL = await createFirstAdmin(app);
      process.env.TEST_APP_DATABASE_URL = app.database.url;
    }
    process.env.TEST_APP_COOKIE ||= await signIn(process.env.TEST_APP_URL);
  } catch (error) {
    await tearDown();
    throw error;
  }
  return tearDown;
}
