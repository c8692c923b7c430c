// Every command on one home shares its servers: the first to need one starts it, and the last to leave stops it.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { filterAsync } from 'es-toolkit';
import { meilisearchAnswers, meilisearchUrl, startMeilisearch } from './meilisearch';
import { freePort } from './ports';
import { postgresAnswers, postgresUrl, startPostgres, stopPostgres } from './postgres';
import { postgresFolder } from './postgres-folder';
import { randomKey } from './random-key';
import { isRunning, stopProcess, type RunningServer } from './server-process';
import { readRecords, writeRecords, type ServerRecord } from './server-records';
import { withLock } from './with-lock';

interface ServerKind {
  url(record: ServerRecord): string;
  /** Only the recorded server knows the recorded key, so after an answer its process id can be trusted. */
  answers(record: ServerRecord): Promise<boolean>;
  start(home: string, record: ServerRecord): Promise<RunningServer>;
  stop(pid: number): Promise<void>;
}

const KINDS = {
  postgres: {
    url: ({ port, key }) => postgresUrl(port, key),
    answers: ({ port, key }) => postgresAnswers(postgresUrl(port, key)),
    start: async (home, { port, key }) =>
      startPostgres({
        folder: await postgresFolder(home),
        port,
        password: key,
        detached: true,
        settings: { max_slot_wal_keep_size: '10GB' },
      }),
    stop: stopPostgres,
  },
  meilisearch: {
    url: ({ port }) => meilisearchUrl(port),
    answers: ({ port, key }) => meilisearchAnswers(meilisearchUrl(port), key),
    async start(home, { port, key }) {
      const folder = join(home, 'meilisearch');
      await mkdir(folder, { recursive: true, mode: 0o700 });
      return startMeilisearch({ folder, port, apiKey: key, detached: true });
    },
    stop: stopProcess,
  },
} satisfies Record<string, ServerKind>;

type ServerName = keyof typeof KINDS;
const NAMES = Object.keys(KINDS) as ServerName[];

/** Joins the users of a home's server, starting it if need be. Call `leaveServers` afterwards, even if this throws. */
export function joinServer(home: string, name: ServerName): Promise<{ url: string; key: string }> {
  return withLock(home, async () => {
    const records = await readRecords(home);
    const kind: ServerKind = KINDS[name];
    const record = (records[name] ??= { port: await freePort(), key: randomKey() });
    records.users = [...(await otherUsers(records.users)), process.pid];
    // The key is on disk before any data depends on it.
    await writeRecords(home, records);
    if (!(await kind.answers(record))) {
      record.pid = (await kind.start(home, record)).pid;
      await writeRecords(home, records);
    }
    return { url: kind.url(record), key: record.key };
  });
}

/** Also stops servers that a killed process left behind. */
export function leaveServers(home: string): Promise<void> {
  return withLock(home, async () => {
    const records = await readRecords(home);
    records.users = await otherUsers(records.users);
    if (records.users.length === 0) await Promise.all(NAMES.map((name) => stop(KINDS[name], records[name])));
    await writeRecords(home, records);
  });
}

async function stop(kind: ServerKind, record?: ServerRecord): Promise<void> {
  if (record?.pid && (await kind.answers(record))) await kind.stop(record.pid);
  delete record?.pid;
}

function otherUsers(users: number[]): Promise<number[]> {
  return filterAsync(users, async (pid) => pid !== process.pid && (await isRunning(pid)));
}
