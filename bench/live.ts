import { setTimeout as sleep } from 'node:timers/promises';
import { createTestDatabase, waitFor, type TestDatabase } from '@/lib/local/testing';
import type { Launched } from '@/lib/local/testing/app';
import { pendingKeys } from '@/lib/store/schema/generations';
import type { Defer } from './clean-up';
import { cachedShop } from './datasets';
import { startDiscardEndpoint } from './discard-endpoint';
import { dropOpenSearchIndexes, request, type EngineAddress } from './engine-client';
import { count, memoryFigure, percentile, ratioFigure, timeMs, warmMedians, type Figure } from './figures';
import { bulkBodies, idOf, referenceDocuments, sendBulk } from './replay';
import { isFollowing, peakMegabytes } from './rig';
import { catalogueRig, type Workbench } from './workbench';

const UPDATES = 100;
const PAUSE_MS = 20;
const PATIENCE_MS = 1_800_000;

interface Following {
  source: TestDatabase;
  worker: Launched;
  index: string;
  /** Resolves once no key is pending. */
  drained(): Promise<unknown>;
}

/** Live sync of a copy of the reference shop, past its first load. */
async function follow(bench: Workbench, { url }: EngineAddress, defer: Defer, setUp = ''): Promise<Following> {
  const template = new URL(await cachedShop(bench.serverUrl, bench.products)).pathname.slice(1);
  const source = await createTestDatabase(
    `alter table variants replica identity full; alter table reviews replica identity full; ${setUp}`,
    bench.serverUrl,
    template,
  );
  defer(source.drop);
  const rig = await catalogueRig(bench, { sourceUrl: source.url, search: { type: 'opensearch', url } }, defer);
  const worker = await rig.startWorker();
  await rig.waitForRun(await rig.startRun('live'), isFollowing);
  const isEmpty = async (): Promise<boolean> => (await rig.store.db.select().from(pendingKeys).limit(1)).length === 0;
  return {
    source,
    worker,
    index: rig.index,
    drained: () => waitFor(isEmpty, { timeoutMs: PATIENCE_MS, intervalMs: 200 }),
  };
}

async function followIntoOpenSearch(bench: Workbench, defer: Defer): Promise<Following & { engine: EngineAddress }> {
  const engine = await bench.startOpenSearch();
  const following = await follow(bench, engine, defer);
  defer(() => dropOpenSearchIndexes(engine, following.index));
  return { ...following, engine };
}

export async function liveLatency(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const { source, index, engine } = await followIntoOpenSearch(bench, defer);
  const delays: number[] = [];
  for (let update = 1; update <= UPDATES * bench.repeats; update++) {
    bench.signal.throwIfAborted();
    const marker = `changed${update}x`;
    const [review] = await source.query('update reviews set body = $1 where id = $2 returning product_id', [
      marker,
      1 + ((update * 7919) % bench.products),
    ]);
    const hasArrived = async (): Promise<boolean> =>
      JSON.stringify(await request(engine, 'GET', `/${index}/_doc/${review?.product_id}`)).includes(marker);
    delays.push(await timeMs(() => waitFor(hasArrived, { intervalMs: 2, what: 'an update to arrive' })));
    await sleep(PAUSE_MS);
  }
  const [median, p99] = [percentile(delays, 50), percentile(delays, 99)];
  return [
    {
      work: 'Live: a child update, until OpenSearch returns it',
      measured: `median ${Math.round(median)} ms, p99 ${Math.round(p99)} ms`,
      target: 'median 50 ms, p99 250 ms',
      met: median <= 50 && p99 <= 250,
    },
  ];
}

export async function liveBurst(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const { source, index, engine, drained } = await followIntoOpenSearch(bench, defer);
  const documents = Math.ceil(bench.products / 10);
  // The first reviews belong to one product each: those with ids from 2 up.
  const isTouched = (document: string): boolean => idOf(document) >= 2 && idOf(document) <= documents + 1;
  const ready = bulkBodies((await referenceDocuments(source.url)).filter(isTouched));
  type Stats = { _all: { primaries: { indexing: { index_total: number }; merges: { current: number } } } };
  const stats = async (): Promise<Stats['_all']['primaries']> =>
    (await request<Stats>(engine, 'GET', `/${index}/_stats/indexing,merge`))._all.primaries;
  const indexed = async (): Promise<number> => (await stats()).indexing.index_total;
  /** So that neither side pays for the merges that the other has caused. */
  async function refresh(): Promise<void> {
    await request(engine, 'POST', `/${index}/_refresh`);
    await waitFor(async () => (await stats()).merges.current === 0, { timeoutMs: PATIENCE_MS });
  }

  let bursts = 0;
  async function measure(): Promise<Record<'productMs' | 'baselineMs', number>> {
    const marker = `burst${bursts++}x`;
    const goal = (await indexed()) + documents;
    await source.query(`update reviews set body = $1 || substr(body, 8) where id <= $2`, [`${marker} `, documents]);
    const productMs = await timeMs(() => waitFor(async () => (await indexed()) >= goal, { timeoutMs: PATIENCE_MS }));
    await drained();
    await refresh();
    const found = await request<{ count: number }>(engine, 'GET', `/${index}/_count?q=reviews.body:${marker}`);
    if (found.count !== documents) throw new Error(`${found.count} of ${documents} updates reached the index.`);
    const baselineMs = await timeMs(() => sendBulk(engine, index, ready));
    await refresh();
    return { productMs, baselineMs };
  }
  const result = await warmMedians(bench, measure);
  return [ratioFigure(`Live: ${count(documents)} child updates in one transaction`, result, 'replay', 2)];
}

/** The worker's peak memory once one statement has led to every document being written again. Taken once. */
async function memoryAfter(
  bench: Workbench,
  defer: Defer,
  work: string,
  sql: string,
  setUp?: string,
): Promise<Figure[]> {
  const endpoint = await startDiscardEndpoint();
  defer(endpoint.stop);
  const { source, worker, drained } = await follow(bench, endpoint, defer, setUp);
  const goal = endpoint.received() + bench.products;
  await source.query(sql);
  const [commit] = await source.query('select pg_current_wal_lsn() as position');
  const isCaptured = async (): Promise<number> =>
    (
      await source.query(
        'select from pg_replication_slots where database = current_database() and confirmed_flush_lsn >= $1',
        [commit?.position],
      )
    ).length;
  const ms = await timeMs(async () => {
    await waitFor(async () => endpoint.received() >= goal && isCaptured(), { timeoutMs: PATIENCE_MS, intervalMs: 200 });
    await drained();
  });
  return [memoryFigure(work, await peakMegabytes(worker), ms)];
}

export function liveTransaction(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const rows = bench.products * 20;
  const sql = `insert into variants select n + ${rows}, 1 + n % ${bench.products}, 'grey', 1 from generate_series(1, ${rows}) n`;
  // Checking the foreign key would only make the insert slower.
  const setUp = 'alter table variants drop constraint variants_product_id_fkey';
  return memoryAfter(bench, defer, `Live: one transaction of ${count(rows)} rows`, sql, setUp);
}

export function liveFanOut(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const work = `Live: one row that is in ${count(bench.products)} documents`;
  const setUp = `insert into tags values (0, 'all'); insert into product_tags select id, 0 from products; analyze product_tags`;
  return memoryAfter(bench, defer, work, `update tags set label = 'everything' where id = 0`, setUp);
}
