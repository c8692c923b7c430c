/**
 * Fills an app database on throwaway servers, and writes it to dumps/ under the name of the newest migration.
 * Run it when a table is added: npx tsx lib/store/testing/write-dump.ts
 */
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import journal from '@/drizzle/meta/_journal.json';
import { providePostgres } from '@/lib/local/postgres';
import { runProgram } from '@/lib/local/programs';
import { ADMIN } from '@/lib/local/testing/api-client';
import { APP_SCHEMA, QUEUE_SCHEMA } from '../schema/namespace';
import { workers } from '../schema/runs';
import { DUMPS, type DumpSecrets } from './dumps';
import { fillApp, PLANTED, type FilledApp } from './fill-app';
import { emptyAppTables } from './read-tables';

/** Plain statements that any supported Postgres takes from any client: no psql commands, and no newer settings. */
async function dump(url: string): Promise<string> {
  const pgDump = join(dirname(await providePostgres()), 'pg_dump');
  const options = ['--no-owner', '--no-privileges', '--inserts', '-n', APP_SCHEMA, '-n', QUEUE_SCHEMA];
  const { stdout } = await runProgram(pgDump, [...options, url], { maxBuffer: 2 ** 26 });
  return stdout.replace(/^(--.*|\\(un)?restrict .*|SET transaction_timeout.*)?\n/gm, '');
}

async function writeDump({ api, cookie, invitationToken, signingSecret }: FilledApp): Promise<void> {
  const { store, keys } = api;
  await store.db.update(workers).set({ host: 'worker.example.com' });
  const empty = await emptyAppTables(store.pool);
  if (empty.length > 0) throw new Error(`fill-app.ts must put a row in ${empty.join(', ')}`);

  const tags = journal.entries.map(({ tag }) => tag);
  await mkdir(DUMPS, { recursive: true });
  for (const file of await readdir(DUMPS)) if (!tags.includes(parse(file).name)) await rm(join(DUMPS, file));
  const secrets: DumpSecrets = {
    secret: store.secret,
    admin: ADMIN,
    cookie,
    keys,
    invitationToken,
    signingSecret,
    planted: PLANTED,
  };
  const path = join(DUMPS, tags.at(-1)!);
  await writeFile(`${path}.sql`, await dump(store.url));
  await writeFile(`${path}.json`, `${JSON.stringify(secrets, null, 2)}\n`);
  console.error(`Wrote ${path}.sql`);
}

const filled = await fillApp();
await writeDump(filled).finally(filled.close);
