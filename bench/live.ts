import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor, type TestDatabase } from '@/lib/local/testing';
import type { Launched } from '@/lib/local/testing/app';
import { uniqueName } from '@/lib/local/testing/test-database';
import { generationsOfRun } from '@/lib/store/generations/generations';
import type { Run } from '@/lib/store/runs/control';
import { pendingKeys } from '@/lib/store/schema/generations';
import type { Defer } from './clean-up';
import { copyOfShop, postgresTool } from './datasets';
import { startDiscardEndpoint } from './discard-endpoint';
import { dropOpenSearchIndexes, request, type EngineAddress } from './engine-client';
import { count, medians, memoryFigure, percentile, ratioFigure, timeMs, warmMedians, type Figure } from './figures';
import { loadAndDiscard } from './loads';
import { bulkBodies, idOf, referenceDocuments, sendBulk } from './replay';
import { isFollowing, peakMegabytes, type Rig } from './rig';
import { catalogueRig, type Workbench } from './workbench';

const UPDATES = 100;
const PAUSE_MS = 20;
const PATIENCE_MS = 1_800_000;

interface Following {
  source: TestDatabase;
  rig: Rig;
  run: Run;
  worker: Launched;
  index: string;
  /** Resolves once no key is pending. */
  drained(): Promise<unknown>;
}

/** Live sync of a copy of the reference shop, past its first load. */
async function follow(bench: Workbench, { url }: EngineAddress, defer: Defer, setUp = ''): Promise<Following> {
  const source = await copyOfShop(
    bench,
    defer,
    `alter table variants replica identity full; alter table reviews replica identity full; ${setUp}`,
  );
  const rig = await catalogueRig(bench, { sourceUrl: source.url, search: { type: 'opensearch', url } }, defer);
  const worker = await rig.startWorker();
  const run = await rig.waitForRun(await rig.startRun('live'), isFollowing);
  const isEmpty = async (): Promise<boolean> => (await rig.store.db.select().from(pendingKeys).limit(1)).length === 0;
  return {
    source,
    rig,
    run,
    worker,
    index: rig.index,
    drained: () => waitFor(isEmpty, { timeoutMs: PATIENCE_MS, intervalMs: 200 }),
  };
}

type Searched = Following & { engine: EngineAddress };

export async function followIntoOpenSearch(bench: Workbench, defer: Defer, setUp?: string): Promise<Searched> {
  const engine = await bench.startOpenSearch();
  const following = await follow(bench, engine, defer, setUp);
  defer(() => dropOpenSearchIndexes(engine, following.index));
  return { ...following, engine };
}

let updates = 0;

/** From the commit of one review's update until OpenSearch returns it. */
async function delayOfUpdate(bench: Workbench, { source, index, engine }: Searched): Promise<number> {
  bench.signal.throwIfAborted();
  const marker = `changed${++updates}x`;
  // Of a product that has a document.
  const [review] = await source.query(
    `update reviews set body = $1 where id = (
       select reviews.id from reviews join products on products.id = product_id where reviews.id >= $2 and deleted_at is null order by 1 limit 1)
     returning product_id`,
    [marker, 1 + ((updates * 7919) % bench.products)],
  );
  const hasArrived = async (): Promise<boolean> =>
    JSON.stringify(await request(engine, 'GET', `/${index}/_doc/${review?.product_id}`)).includes(marker);
  return timeMs(() => waitFor(hasArrived, { timeoutMs: PATIENCE_MS, intervalMs: 2, what: 'an update to arrive' }));
}

async function delays(bench: Workbench, following: Searched): Promise<number[]> {
  const found: number[] = [];
  for (; found.length < UPDATES * bench.repeats; await sleep(PAUSE_MS))
    found.push(await delayOfUpdate(bench, following));
  return found;
}

export async function liveLatency(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const following = await followIntoOpenSearch(bench, defer);
  const { rig, run } = following;
  const calm = await delays(bench, following);
  const [median, p99] = [percentile(calm, 50), percentile(calm, 99)];

  await rig.apply(run, { patrolSeconds: 1 });
  await waitFor(async () => (await generationsOfRun(rig.store.db, run.id))[0]?.progress, { timeoutMs: PATIENCE_MS });
  const patrolled = percentile(await delays(bench, following), 50);
  await rig.apply(run, { patrolSeconds: 0 });
  await sleep(2000);
  const unpatrolled = percentile(await delays(bench, following), 50);
  return [
    {
      work: 'Live: a child update, until OpenSearch returns it',
      measured: `median ${Math.round(median)} ms, p99 ${Math.round(p99)} ms`,
      target: 'median 50 ms, p99 250 ms',
      met: median <= 50 && p99 <= 250,
    },
    {
      work: 'The same during a read-back by the patrol',
      measured: `median ${Math.round(patrolled)} ms, ${(patrolled / unpatrolled).toFixed(2)} times`,
      baseline: `no patrol: ${Math.round(unpatrolled)} ms`,
      target: 'at most 1.5 times',
      met: patrolled <= 1.5 * unpatrolled,
    },
  ];
}

const RATES = [250, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000];
const RATE_SECONDS = 10;

export async function liveRate(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const following = await followIntoOpenSearch(bench, defer);
  /** The transactions a second that pgbench reached, and the longest that an update of our own waited meanwhile. */
  async function tryRate(rate: number): Promise<{ reached: number; lagMs: number }> {
    let [reached, lagMs, writing] = [0, 0, true];
    const args = [
      '-n',
      '-c',
      '4',
      '-R',
      `${rate}`,
      '-T',
      `${RATE_SECONDS}`,
      '-D',
      `reviews=${bench.products}`,
      '-f',
      'update-review.sql',
    ];
    const writes = postgresTool(
      'pgbench',
      args,
      following.source.url,
      (line) => (reached = Number(/^tps = ([\d.]+)/.exec(line)?.[1] ?? reached)),
    ).finally(() => (writing = false));
    for (; writing; await sleep(250)) lagMs = Math.max(lagMs, await delayOfUpdate(bench, following));
    await writes;
    await following.drained();
    console.error(`  ${Math.round(reached)} a second: ${Math.round(lagMs)} ms`);
    return { reached, lagMs };
  }
  await tryRate(RATES[0]!);
  let best = { reached: 0, lagMs: 0 };
  for (const rate of RATES) {
    const result = await tryRate(rate);
    if (result.lagMs >= 1000) break;
    best = result;
    if (result.reached < 0.9 * rate) break;
  }
  const measured = `${count(Math.round(best.reached))} a second, at most ${Math.round(best.lagMs)} ms behind`;
  return [{ work: 'Live: the most single-row transactions with lag under a second', measured, target: '', met: true }];
}

const TAG_OF_ALL = {
  setUp: `insert into tags values (0, 'all'); insert into product_tags select id, 0 from products; analyze product_tags`,
  sql: `update tags set label = label || 'x' where id = 0`,
};

export async function liveOvertake(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const { source, index, engine, drained } = await followIntoOpenSearch(bench, defer, TAG_OF_ALL.setUp);
  const result = await medians(bench, async () => {
    const startedAt = performance.now();
    await source.query(TAG_OF_ALL.sql);
    const [product] = await source.query(
      'update products set deleted_at = now() where id = (select max(id) from products where deleted_at is null) returning id',
    );
    const isGone = (): Promise<boolean> =>
      request(engine, 'GET', `/${index}/_doc/${product?.id}`).then(
        () => false,
        (error: Error) => error.message.includes('answered 404'),
      );
    const productMs = await timeMs(() => waitFor(isGone, { timeoutMs: PATIENCE_MS, intervalMs: 20 }));
    await awaitCaptured(source);
    await drained();
    return { productMs, baselineMs: performance.now() - startedAt };
  });
  return [
    ratioFigure(
      `Live: a delete behind a fan-out of ${count(bench.products)}, into OpenSearch`,
      result,
      'the fan-out',
      0.1,
    ),
  ];
}

/** Returns once live sync has stored the keys of everything that was committed before the call. */
async function awaitCaptured(source: TestDatabase): Promise<void> {
  const [commit] = await source.query('select pg_current_wal_lsn() as position');
  const passed = `select from pg_replication_slots where database = current_database() and active and confirmed_flush_lsn >= $1`;
  await waitFor(async () => (await source.query(passed, [commit?.position])).length, {
    timeoutMs: PATIENCE_MS,
    intervalMs: 200,
  });
}

export async function liveUnmapped(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const endpoint = await startDiscardEndpoint();
  defer(endpoint.stop);
  const { source, drained } = await follow(bench, endpoint, defer);
  const [rows, before] = [Math.ceil(bench.products / 10), endpoint.received()];
  await source.query('update products set lat = 1 where id <= $1', [rows]);
  await awaitCaptured(source).then(drained);
  const writes = endpoint.received() - before;
  return [
    {
      work: `Live: an unmapped column of ${count(rows)} rows`,
      measured: `${count(writes)} writes`,
      target: 'none',
      met: writes === 0,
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

/** How long live sync takes until one statement has led to every document being written again. Taken once. */
async function rewriteAll(
  bench: Workbench,
  defer: Defer,
  { setUp, sql }: Record<'setUp' | 'sql', string>,
  before?: (source: TestDatabase) => Promise<unknown>,
): Promise<{ ms: number; mb: number; source: TestDatabase }> {
  const endpoint = await startDiscardEndpoint();
  defer(endpoint.stop);
  const { source, worker, drained } = await follow(bench, endpoint, defer, setUp);
  const goal = 2 * endpoint.received();
  await before?.(source);
  await source.query(sql);
  const ms = await timeMs(() => awaitCaptured(source).then(drained));
  if (endpoint.received() < goal) throw new Error('Not every document was written again.');
  return { ms, mb: await peakMegabytes(worker), source };
}

export async function liveTransaction(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const rows = bench.products * 20;
  const sql = `insert into variants select n + ${rows}, 1 + n % ${bench.products}, 'grey', 1 from generate_series(1, ${rows}) n`;
  // Checking the foreign key would only make the insert slower.
  const setUp = 'alter table variants drop constraint variants_product_id_fkey';
  const slot = uniqueName('baseline');
  const { ms, mb, source } = await rewriteAll(bench, defer, { setUp, sql }, (database) =>
    database.query("select pg_create_logical_replication_slot($1, 'pgoutput')", [slot]),
  );

  const [{ position, pubname } = {}] = await source.query(
    'select pg_current_wal_lsn() as position, pubname from pg_publication',
  );
  const drain = [
    '--start',
    '-S',
    slot,
    '-E',
    position,
    '-f',
    '-',
    '-o',
    'proto_version=1',
    '-o',
    `publication_names=${pubname}`,
    '-d',
  ];
  const drainMs = await timeMs(() => postgresTool('pg_recvlogical', drain, source.url));
  const load = await loadAndDiscard(bench, { sourceUrl: source.url, documents: bench.products });
  console.error(`  pg_recvlogical ${Math.round(drainMs)}, load ${Math.round(load.ms)}`);
  const work = `Live: one transaction of ${count(rows)} rows`;
  return [
    ratioFigure(work, { productMs: ms, baselineMs: drainMs + load.ms }, '`pg_recvlogical`, plus a load', 3),
    memoryFigure('The same, in worker memory', mb, ms),
  ];
}

export async function liveFanOut(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const { mb, ms } = await rewriteAll(bench, defer, TAG_OF_ALL);
  return [memoryFigure(`Live: one row that is in ${count(bench.products)} documents`, mb, ms)];
}
