import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { builtCommand, createTestDatabase, freePort, waitFor } from '@/lib/local/testing';
import { ADMIN } from '@/lib/local/testing/api-client';
import { launch } from '@/lib/local/testing/app';
import { throwawayMeilisearch, throwawayPostgres } from '@/lib/local/throwaway';
import { inviteUser } from '@/lib/model/api/access';
import { createWebhook } from '@/lib/model/api/alerts';
import { noteKnownColumns } from '@/lib/model/api/catalog';
import { createConnection } from '@/lib/model/api/connections';
import { createPipeline, savePipeline } from '@/lib/model/api/pipelines';
import { getRun, pauseRun, startRun } from '@/lib/model/api/runs';
import { createSchedule } from '@/lib/model/api/schedules';
import { redeemLink, signIn } from '@/lib/model/api/session';
import type { Connection } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { toKey } from '@/lib/model/documents/document';
import type { RunMode, RunStatus } from '@/lib/model/runs/run';
import { createSetupLink } from '@/lib/services/access/links';
import { evaluateAlerts } from '@/lib/services/alerts/send-alerts';
import { startTestApi, type TestApi } from '@/lib/services/http/testing/test-api';
import { recordDoubts } from '../generations/doubts';
import { generationsOfRun } from '../generations/generations';
import { findStream, recordLeftoverSlot } from '../generations/streams';
import { noteIndexed } from '../runs/comparisons';
import { pendingKeys } from '../schema/generations';
import { createTestStore } from './create-test-store';

/** Every key and value in the source starts with this. */
export const ROW_DATA = 'rowdata';

const SOURCE = `
  create table books (code text primary key, title text, pages text);
  insert into books values ('${ROW_DATA}-1', '${ROW_DATA} first', '120'), ('${ROW_DATA}-2', '${ROW_DATA} second', '${ROW_DATA} many')`;

export const PLANTED = {
  urlPassword: 'planted-url-password',
  password: 'planted-password',
  apiKey: 'planted-api-key',
  webhookPath: 'planted-webhook-path',
};

/** Servers of its own: a slot waits for every open transaction on a server, and indexes are left behind. */
async function startServers() {
  const [postgres, meilisearch] = await Promise.all([throwawayPostgres(), throwawayMeilisearch()]);
  return { postgres, meilisearch, stop: () => Promise.all([postgres.stop(), meilisearch.stop()]) };
}
type Servers = Awaited<ReturnType<typeof startServers>>;

const tokenOf = (link: string) => link.split('token=')[1]!;

async function addPeople(api: TestApi) {
  const setupToken = tokenOf((await createSetupLink(api.store))!);
  const { headers } = await api.nobody.send(redeemLink, { body: { token: setupToken, ...ADMIN } });
  const { url } = await api.admin.call(inviteUser, { body: { email: 'viewer@example.com', role: 'viewer' } });
  // As when a password is typed into the wrong field.
  await api.nobody.refusal(signIn, { body: { email: `${PLANTED.password}@example.com`, password: PLANTED.password } });
  return { cookie: headers.getSetCookie()[0]!.split(';')[0]!, invitationToken: tokenOf(url) };
}

/** Two that work, and one of each type whose planted secret is wrong or goes to a closed port. */
async function addConnections(api: TestApi, sourceUrl: string, { meilisearch }: Servers): Promise<void> {
  const closed = `127.0.0.1:${await freePort()}`;
  const all: Record<string, Connection> = {
    library: { type: 'postgres', url: sourceUrl },
    search: { type: 'meilisearch', url: meilisearch.url, apiKey: meilisearch.apiKey },
    'locked library': {
      type: 'postgres',
      url: Object.assign(new URL(sourceUrl), { password: PLANTED.urlPassword }).href,
    },
    meilisearch: { type: 'meilisearch', url: meilisearch.url, apiKey: PLANTED.apiKey },
    opensearch: {
      type: 'opensearch',
      url: `http://app:${PLANTED.urlPassword}@${closed}`,
      username: 'app',
      password: PLANTED.password,
    },
    typesense: { type: 'typesense', hosts: [closed], apiKey: PLANTED.apiKey },
    referenced: { type: 'meilisearch', url: `http://${closed}`, apiKey: { env: 'SEARCH_KEY' } },
    out: { type: 'stdout' },
  };
  for (const [name, settings] of Object.entries(all))
    await api.admin.call(createConnection, { body: { name, settings } });
}

async function addPipeline(api: TestApi, name: string, source: string, destinations: string[]) {
  const fields = [
    { name: 'code', type: 'keyword' as const },
    { name: 'title', type: 'text' as const, searchable: true },
    { name: 'pages', type: 'integer' as const },
  ];
  const definition: Pipeline = {
    name,
    source,
    destinations: destinations.map((connection) => ({ connection, indexPrefix: name, maxRetries: 0 })),
    indexes: [{ name: 'books', table: 'books', fields }],
  };
  const { id } = await api.editor.call(createPipeline, { body: { definition } });
  return { params: { id }, definition };
}

async function reach(api: TestApi, id: number, status: RunStatus, phase?: string): Promise<void> {
  await waitFor(async () => {
    const run = await api.editor.call(getRun, { params: { id } });
    if (run.status === status && run.phase === (phase ?? run.phase)) return true;
    throw new Error(`Run ${id} is ${run.status}, not ${status}: ${run.error?.message}`);
  });
}

async function fill(api: TestApi, servers: Servers) {
  const { store } = api;
  const source = await createTestDatabase(SOURCE, servers.postgres.url);
  const receiver = createServer((_, response) => response.writeHead(500).end()).unref();
  await new Promise<void>((resolve) => receiver.listen(0, '127.0.0.1', resolve));
  const env = { INDEXLOOM_DATABASE_URL: store.url, INDEXLOOM_SECRET: store.secret, INDEXLOOM_LOG_LEVEL: 'debug' };
  const worker = launch(await builtCommand(), ['worker'], env);

  async function run({ params }: { params: { id: string } }, mode: RunMode, status: RunStatus, phase?: string) {
    const { id } = await api.editor.call(startRun, { params, body: { mode } });
    await reach(api, id, status, phase);
    return id;
  }

  try {
    const people = await addPeople(api);
    await addConnections(api, source.url, servers);
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/${PLANTED.webhookPath}`;
    const { signingSecret } = await api.admin.call(createWebhook, { body: { name: 'on call', url } });

    const books = await addPipeline(api, 'books', 'library', ['search']);
    const { params, definition } = books;
    await api.editor.call(savePipeline, {
      params,
      body: { definition: { ...definition, onError: 'skip' }, baseVersion: 1 },
    });
    const embedders = { default: { source: 'openAi', apiKey: PLANTED.apiKey } };
    const indexes = [{ ...definition.indexes[0]!, options: { meilisearch: { settings: { embedders } } } }];
    await api.admin.call(createPipeline, {
      body: { definition: { ...definition, name: 'embeds', destinations: [], indexes } },
    });
    await api.editor.call(noteKnownColumns, { params });
    await api.editor.call(createSchedule, { params, body: { mode: 'verify', cron: '0 3 29 2 *' } });
    await Promise.all([
      run(books, 'full', 'rejections'),
      run(await addPipeline(api, 'stops at a bad row', 'library', ['search']), 'full', 'failed'),
      run(await addPipeline(api, 'wrong password', 'locked library', ['out']), 'full', 'failed'),
      run(await addPipeline(api, 'no engine', 'library', ['meilisearch', 'opensearch', 'typesense']), 'full', 'failed'),
    ]);

    await source.query(`update books set title = title || ', revised'`);
    await run(books, 'verify', 'drift');
    await evaluateAlerts(store);

    const live = await run(books, 'live', 'running', 'following');
    await api.editor.call(pauseRun, { params: { id: live } });
    await reach(api, live, 'paused');
    await source.query(`update books set title = title || ' again'`);
    await waitFor(() => store.db.$count(pendingKeys));
    await worker.stop('SIGKILL');

    const stream = { ...(await findStream(store.db, params.id))!, slot: 'indexloom_in_another_server' };
    await recordLeftoverSlot(store.db, stream, { shared: false, obstacle: 'Postgres did not answer.' });
    // These rows last only while a verify run compares, which here is too short to catch.
    const queued = await run(books, 'verify', 'queued');
    await noteIndexed(store.db, { runId: queued, scope: 'search' }, [{ id: `${ROW_DATA}-1`, hash: 'hash' }]);
    const [generation] = await generationsOfRun(store.db, live);
    await recordDoubts(store.db, generation!, 'books', [{ id: `${ROW_DATA}-1`, key: toKey([`${ROW_DATA}-1`]) }]);
    return { ...people, signingSecret, source, workerLog: worker.output() };
  } catch (error) {
    await worker.stop('SIGKILL');
    throw new Error(`Filling the app failed. Its worker last said:\n${worker.output().slice(-2000)}`, { cause: error });
  } finally {
    receiver.close();
  }
}

/**
 * Gives a new app every kind of record, through the API and a worker, and leaves it as a crash would: with
 * live sync paused, keys pending and a run queued.
 */
export async function fillApp() {
  const servers = await startServers();
  try {
    const api = await startTestApi(await createTestStore(servers.postgres.url));
    const filled = await fill(api, servers);
    const close = () => filled.source.drop().then(api.close).finally(servers.stop);
    return { ...filled, api, meilisearch: servers.meilisearch, close };
  } catch (error) {
    await servers.stop();
    throw error;
  }
}
export type FilledApp = Awaited<ReturnType<typeof fillApp>>;
