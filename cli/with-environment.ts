import { once } from 'es-toolkit';
import { keptSecret, openHome } from '@/lib/local/home';
import { joinServer, leaveServers } from '@/lib/local/local-servers';
import { readRecords } from '@/lib/local/server-records';
import { ensureDatabase } from '@/lib/local/with-client';
import { cleanUpOnSignal } from './interrupted';

export interface AppEnvironment {
  url: string;
  secret: string;
  /** Set when the database is the local one. */
  localHome?: string;
}

/** Finds the app's database and its secret, making up locally whichever the environment does not give. */
export async function withEnvironment<Result>(work: (environment: AppEnvironment) => Promise<Result>): Promise<Result> {
  const url = process.env.INDEXLOOM_DATABASE_URL?.trim();
  const secret = process.env.INDEXLOOM_SECRET?.trim() || (await keptSecret(await openHome()));
  if (url) return work({ url, secret });

  const home = await openHome();
  const starting = startLocalServers(home);
  const leave = once(() => Promise.allSettled([starting]).then(() => leaveServers(home)));
  cleanUpOnSignal(leave);
  try {
    return await work({ url: await starting, secret, localHome: home });
  } finally {
    await leave();
  }
}

async function startLocalServers(home: string): Promise<string> {
  const postgres = await joinServer(home, 'postgres');
  // Once `start` has added a Meilisearch, pipelines may write to it.
  if ((await readRecords(home)).meilisearch) await joinServer(home, 'meilisearch');
  return ensureDatabase(postgres.url, 'indexloom');
}
