import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { startFaultProxy } from '@/lib/destinations/testing/fault-proxy';
import { createTestDatabase, startTcpProxy, throwawayPostgres, uniqueName, waitFor } from '@/lib/local/testing';
import type { FieldOf } from '@/lib/model/definition/field';
import { createRandom } from '@/lib/sources/postgres/testing/random';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { getRun } from '@/lib/store/runs/control';
import { runEvents } from '@/lib/store/schema/runs';
import { withCleanUp, type Defer } from '../clean-up';
import { dropMeilisearchIndexes, dropOpenSearchIndexes } from '../engine-client';
import { createRig, isFollowing } from '../rig';
import { wrongDocuments, type Engines, type WrongDocument } from './compare';
import { FAULTS, REQUEST_TIMEOUT_MS, startRebuild, type FaultName, type Scene } from './faults';
import { booksOfEdition, EXPECTED_DOCUMENTS, SCHEMA } from './library';
import { writeUntil } from './writes';

const FAULTS_PER_ROUND = 10;
const CONVERGE_WITHIN_MS = 180_000;

export interface ChaosOptions {
  seed: number;
  faults: FaultName[];
  engines: Engines;
  signal?: AbortSignal;
  onRound?(round: Round): void;
}

export interface Round {
  faults: FaultName[];
  rebuilt: boolean;
  transactions: number;
  /** In each engine. */
  documents: number;
  /** From the last write until both indexes were right. */
  convergedMs: number;
  wrong: WrongDocument[];
}

/** Live sync under random writes and these faults. After each round both indexes must equal the source. */
export function runChaos(options: ChaosOptions): Promise<Round[]> {
  return withCleanUp(async (defer) => {
    const stage = await setStage(options, defer);
    const rounds: Round[] = [];
    try {
      for (const faults of chunk(options.faults, FAULTS_PER_ROUND)) {
        options.signal?.throwIfAborted();
        const round = await playRound(stage, faults, rounds.length, options);
        rounds.push(round);
        options.onRound?.(round);
        if (round.wrong.length > 0) throw new Error(describeWrong(round.wrong));
      }
    } catch (error) {
      if (!options.signal?.aborted) await printLogs(stage);
      throw error;
    }
    return rounds;
  });
}

async function setStage({ seed, engines }: ChaosOptions, defer: Defer): Promise<Scene> {
  const [sourceServer, appServer] = await Promise.all([throwawayPostgres(), throwawayPostgres()]);
  const requestProxies = await Promise.all([
    startFaultProxy(engines.opensearch.url),
    startFaultProxy(engines.meilisearch.url),
  ]);
  const [opensearch, meilisearch] = await Promise.all([
    startTcpProxy(requestProxies[0].url),
    startTcpProxy(requestProxies[1].url),
  ]);
  for (const server of [sourceServer, appServer, ...requestProxies, opensearch, meilisearch]) defer(server.stop);
  const index = uniqueName('chaos');
  defer(() => dropOpenSearchIndexes(engines.opensearch, index));
  defer(() => dropMeilisearchIndexes(engines.meilisearch, index));

  const source = await createTestDatabase(SCHEMA, sourceServer.url);
  const rig = await createRig(
    appServer.url,
    {
      name: 'chaos',
      source: 'library',
      destinations: [
        { connection: 'opensearch', replicas: 0, batchSize: 250, requestTimeoutMs: REQUEST_TIMEOUT_MS },
        { connection: 'meilisearch', batchSize: 1_000, requestTimeoutMs: REQUEST_TIMEOUT_MS },
      ],
      indexes: [booksOfEdition(index, 0)],
    },
    {
      library: { type: 'postgres', url: source.url },
      opensearch: { type: 'opensearch', url: opensearch.url },
      meilisearch: { type: 'meilisearch', url: meilisearch.url, apiKey: engines.meilisearch.apiKey },
    },
  );
  defer(rig.close);
  await Promise.all([rig.startWorker(), rig.startWorker()]);
  const run = await rig.waitForRun(await rig.startRun('live'), isFollowing);
  const random = createRandom(seed);
  return {
    rig,
    run,
    source,
    index,
    sourceServer,
    appServer,
    engines,
    engineProxies: [opensearch, meilisearch],
    requestProxies,
    random,
  };
}

async function playRound(stage: Scene, faults: FaultName[], number: number, options: ChaosOptions): Promise<Round> {
  const stopWriting = new AbortController();
  const writing = writeUntil(stopWriting.signal, stage.source, createRandom(options.seed + 1 + number));
  // Only now and then, since a rebuild also mends whatever live sync has lost.
  const rebuilt = number % 3 === 1;
  try {
    if (rebuilt) await startRebuild(stage);
    for (const fault of faults) {
      await sleep(stage.random.int(200, 2_000));
      await FAULTS[fault](stage);
    }
  } finally {
    stopWriting.abort();
  }
  const transactions = await writing;

  const startedAt = Date.now();
  const { definition } = await waitFor(() => loadVersion(stage.rig.store.db, stage.run.pipelineId));
  const edition = (definition.indexes[0]!.fields![0] as FieldOf<'constant'>).value;
  const rows = await waitFor(() => stage.source.query<{ id: number }>(EXPECTED_DOCUMENTS));
  const expected = rows.map((row) => ({ ...row, edition }));
  const compare = (): Promise<WrongDocument[]> => wrongDocuments(expected, options.engines, stage.index);
  const hasConverged = async (): Promise<boolean> =>
    isFollowing(await getRun(stage.rig.store.db, stage.run.id)) && (await compare()).length === 0;
  const wrong = await waitFor(hasConverged, {
    timeoutMs: CONVERGE_WITHIN_MS,
    intervalMs: 2_000,
    what: 'live sync',
  }).then(
    () => [],
    async (error: unknown) => {
      const found = await compare();
      return found.length > 0 ? found : Promise.reject(error);
    },
  );
  return { faults, rebuilt, transactions, documents: expected.length, convergedMs: Date.now() - startedAt, wrong };
}

function describeWrong(wrong: WrongDocument[]): string {
  const examples = wrong.slice(0, 5).map((document) => JSON.stringify(document));
  return `${wrong.length} documents are wrong. The first:\n${examples.join('\n')}`;
}

async function printLogs({ rig }: Scene): Promise<void> {
  const events = await rig.store.db.select().from(runEvents).orderBy(runEvents.id);
  for (const { at, level, message } of events.slice(-40)) console.error(at.toISOString(), level, message);
  for (const worker of rig.workers.slice(-3))
    console.error(`Worker ${worker.child.pid}:\n${worker.output().slice(-3_000)}`);
}
