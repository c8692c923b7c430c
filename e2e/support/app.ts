import { randomKey } from '@/lib/local/random-key';
import { builtCommand, createTestDatabase, freePort } from '@/lib/local/testing';
import { launch, SETUP_LINK } from '@/lib/local/testing/app';

/** Starts the built app on an empty database. Nobody has used its setup link yet. */
export async function startApp(
  command: 'start' | 'web' = 'start',
  env: Record<string, string> = {},
  chosenPort?: number,
) {
  const database = await createTestDatabase();
  const port = chosenPort ?? (await freePort());
  const app = launch(await builtCommand(), [command, '--port', String(port)], {
    INDEXLOOM_DATABASE_URL: database.url,
    INDEXLOOM_SECRET: randomKey(),
    ...env,
  });
  const [setupLink, url = ''] = await app.prints(SETUP_LINK);
  return { ...app, url, port, setupLink: setupLink.trim(), database, close: () => app.stop().then(database.drop) };
}
