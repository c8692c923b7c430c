import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { once } from 'es-toolkit';
import { joinServer, leaveServers } from '@/lib/local/local-servers';
import { cacheFolder } from '@/lib/local/programs';
import { readRecords } from '@/lib/local/server-records';
import { uniqueName } from '@/lib/local/testing';
import { dropDatabase } from '@/lib/local/testing/test-database';
import { throwawayMeilisearch, throwawayOpenSearch } from '@/lib/local/throwaway';
import { withClient } from '@/lib/local/with-client';
import type { Connection } from '@/lib/model/connections/connection';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { requirePipelineFile } from '@/lib/model/file/parse';
import type { Defer } from './clean-up';
import { WORKLOAD } from './datasets';
import type { EngineAddress } from './engine-client';
import { createRig, type Rig } from './rig';

export interface BenchOptions {
  repeats: number;
  /** The size of the reference shop. Every other size is in proportion. */
  products: number;
  /** The URL of a running OpenSearch, in place of a throwaway one. */
  opensearch?: string;
}

/** What the measurements share. An engine starts when it is first asked for. */
export interface Workbench extends BenchOptions {
  serverUrl: string;
  startOpenSearch(): Promise<EngineAddress>;
  startMeilisearch(): Promise<EngineAddress>;
  signal: AbortSignal;
}

export async function openWorkbench(options: BenchOptions, signal: AbortSignal, defer: Defer): Promise<Workbench> {
  const home = join(cacheFolder(), 'bench');
  await mkdir(home, { recursive: true });
  defer(() => leaveServers(home));
  const { url: serverUrl } = await joinServer(home, 'postgres');
  if ((await readRecords(home)).users.length === 1) await dropLeftovers(serverUrl);

  async function stoppedLater<Server extends { stop(): Promise<void> }>(starting: Promise<Server>): Promise<Server> {
    const server = await starting;
    defer(server.stop);
    return server;
  }

  return {
    ...options,
    serverUrl,
    signal,
    startOpenSearch: once(async () =>
      options.opensearch ? { url: options.opensearch } : stoppedLater(throwawayOpenSearch()),
    ),
    startMeilisearch: once(() => stoppedLater(throwawayMeilisearch())),
  };
}

/** An invocation that was killed leaves its databases, and their slots would hold this one's log. */
function dropLeftovers(serverUrl: string): Promise<void> {
  return withClient(serverUrl, async (client) => {
    const { rows } = await client.query(`SELECT datname FROM pg_database WHERE starts_with(datname, 'test_')`);
    for (const { datname } of rows) await dropDatabase(client, datname);
  });
}

export const CATALOGUE = requirePipelineFile(readFileSync(join(WORKLOAD, 'catalogue.yaml'), 'utf8')).value.pipeline;

/** The reference pipeline, or another entry in its place, from this source into an index with a new name. */
export async function catalogueRig(
  { serverUrl }: Workbench,
  {
    sourceUrl,
    source = { type: 'postgres', url: sourceUrl },
    search,
    entry,
  }: { sourceUrl: string; source?: Connection; search: Connection; entry?: IndexEntry },
  defer: Defer,
): Promise<Rig & { index: string }> {
  const index = uniqueName('bench');
  const definition = {
    ...CATALOGUE,
    ...(search.type !== 'opensearch' && { destinations: [{ connection: 'search' }] }),
    indexes: (entry ? [entry] : CATALOGUE.indexes).map((given) => ({ ...given, index })),
  };
  const rig = await createRig(serverUrl, definition, { shop: source, search });
  defer(rig.close);
  return { ...rig, index };
}
