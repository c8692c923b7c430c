import { eq } from 'drizzle-orm';
import { createTestDatabase } from '@/lib/local/testing';
import type { Connection } from '@/lib/model/connections/connection';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { runTargets } from '@/lib/store/schema/runs';
import { withCleanUp, type Defer } from './clean-up';
import { cachedShop, psql } from './datasets';
import { startDiscardEndpoint } from './discard-endpoint';
import { dropMeilisearchIndexes, dropOpenSearchIndexes, reindex, request } from './engine-client';
import {
  count,
  medians,
  megabytes,
  MEMORY_LIMIT_MB,
  memoryFigure,
  ratioFigure,
  timeMs,
  warmMedians,
  type Figure,
} from './figures';
import {
  bulkBodies,
  ndjsonBodies,
  openSearchRecipe,
  referenceDocuments,
  replayIntoMeilisearch,
  replayIntoOpenSearch,
} from './replay';
import { peakMegabytes } from './rig';
import { catalogueRig, type Workbench } from './workbench';

interface Load {
  sourceUrl: string;
  documents: number;
  entry?: IndexEntry;
}

/** A first load by a new worker, timed from the run's creation to its end as the app's database records them. */
function load(
  bench: Workbench,
  work: Load & { search: Connection; source?: Connection },
): Promise<{ ms: number; mb: number; index: string }> {
  return withCleanUp(async (defer) => {
    const rig = await catalogueRig(bench, work, defer);
    const worker = await rig.startWorker();
    const run = await rig.waitForRun(await rig.startRun('full'), ({ status }) => status === 'succeeded');
    const [target] = await rig.store.db.select().from(runTargets).where(eq(runTargets.runId, run.id));
    if (target?.written !== work.documents)
      throw new Error(`It wrote ${target?.written} of ${work.documents} documents.`);
    return { ms: Number(run.finishedAt) - Number(run.createdAt), mb: await peakMegabytes(worker), index: rig.index };
  });
}

export async function loadAndDiscard(bench: Workbench, work: Load): ReturnType<typeof load> {
  const { url, stop } = await startDiscardEndpoint();
  return load(bench, { ...work, search: { type: 'opensearch', url } }).finally(stop);
}

async function shopOf({ serverUrl }: Workbench, documents: number): Promise<Load> {
  return { sourceUrl: await cachedShop(serverUrl, documents), documents };
}

export async function discard(bench: Workbench): Promise<Figure[]> {
  const shop = await shopOf(bench, bench.products);
  const reference = (): Promise<number> => timeMs(() => psql(shop.sourceUrl, ['-f', 'reference.sql']));
  // Once untimed, to bring the tables into memory.
  await reference();
  const result = await medians(bench, async () => ({
    productMs: (await loadAndDiscard(bench, shop)).ms,
    baselineMs: await reference(),
  }));
  return [ratioFigure(`${count(shop.documents)} documents, discarded`, result, '`reference.sql`', 1)];
}

export async function opensearch(bench: Workbench): Promise<Figure[]> {
  const [shop, engine] = await Promise.all([shopOf(bench, bench.products), bench.startOpenSearch()]);
  const ready = bulkBodies(await referenceDocuments(shop.sourceUrl));
  const measure = async (): Promise<Record<'productMs' | 'baselineMs' | 'workerMb', number>> => {
    const { ms, mb, index } = await load(bench, { ...shop, search: { type: 'opensearch', url: engine.url } });
    const recipe = await openSearchRecipe(engine, index);
    await dropOpenSearchIndexes(engine, index);
    const baselineMs = await replayIntoOpenSearch(engine, index, recipe, ready);
    await dropOpenSearchIndexes(engine, index);
    return { productMs: ms, baselineMs, workerMb: mb };
  };
  const result = await warmMedians(bench, measure);
  return [ratioFigure(`${count(shop.documents)} documents into OpenSearch`, result, 'replay', 1.25)];
}

export async function copy(bench: Workbench): Promise<Figure[]> {
  const [shop, engine] = await Promise.all([shopOf(bench, bench.products), bench.startOpenSearch()]);
  const search = { type: 'opensearch', url: engine.url } as const;
  const { index: from } = await load(bench, { ...shop, search });
  const entry: IndexEntry = { table: from, allColumns: true };

  const measure = async (): Promise<Record<'productMs' | 'baselineMs' | 'workerMb', number>> => {
    const { ms, mb, index } = await load(bench, { ...shop, source: search, search, entry });
    const recipe = await openSearchRecipe(engine, index);
    await dropOpenSearchIndexes(engine, index);
    const baselineMs = await timeMs(async () => {
      await request(engine, 'PUT', `/${index}`, recipe);
      await reindex(engine, from, index);
    });
    await dropOpenSearchIndexes(engine, index);
    return { productMs: ms, baselineMs, workerMb: mb };
  };
  await measure();
  const result = await medians(bench, measure).finally(() => dropOpenSearchIndexes(engine, from));
  const work = `${count(shop.documents)} documents from OpenSearch to OpenSearch`;
  return [
    ratioFigure(work, result, '`_reindex`', 1.25),
    memoryFigure('The same, in worker memory', result.workerMb, result.productMs),
  ];
}

export async function meilisearch(bench: Workbench): Promise<Figure[]> {
  const [shop, engine] = await Promise.all([shopOf(bench, Math.ceil(bench.products / 5)), bench.startMeilisearch()]);
  const ready = ndjsonBodies(await referenceDocuments(shop.sourceUrl));
  const search = { type: 'meilisearch', url: engine.url, apiKey: engine.apiKey } as const;
  const result = await medians(bench, async () => {
    const { ms, index } = await load(bench, { ...shop, search });
    const settings = await request<object>(engine, 'GET', `/indexes/${index}/settings`);
    const baselineMs = await replayIntoMeilisearch(engine, `${index}_replay`, settings, ready);
    await dropMeilisearchIndexes(engine, index);
    return { productMs: ms, baselineMs };
  });
  return [ratioFigure(`${count(shop.documents)} documents into Meilisearch`, result, 'replay', 1.1)];
}

export async function million(bench: Workbench): Promise<Figure[]> {
  const [small, large] = [await shopOf(bench, bench.products), await shopOf(bench, bench.products * 10)];
  const result = await medians(bench, async () => {
    const [baseline, product] = [await loadAndDiscard(bench, small), await loadAndDiscard(bench, large)];
    return { productMs: product.ms, baselineMs: baseline.ms, workerMb: product.mb, baselineMb: baseline.mb };
  });
  const { workerMb, baselineMb } = result;
  const baseline = `${count(small.documents)} documents`;
  return [
    ratioFigure(`${count(large.documents)} documents, discarded`, result, baseline, 11),
    {
      work: 'The same, in worker memory',
      measured: `${megabytes(workerMb)}, ${(workerMb / baselineMb).toFixed(2)} times`,
      baseline: `${baseline}: ${megabytes(baselineMb)}`,
      target: `at most 1.2 times, and under ${megabytes(MEMORY_LIMIT_MB)}`,
      met: workerMb <= 1.2 * baselineMb && workerMb < MEMORY_LIMIT_MB,
    },
  ];
}

export async function largeDocuments(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const documents = Math.ceil(bench.products / 100);
  const source = await createTestDatabase(
    `create table manuals (id int primary key, body text);
     insert into manuals select n, repeat(md5(n::text), 31250) from generate_series(1, ${documents}) n;
     analyze`,
    bench.serverUrl,
  );
  defer(source.drop);
  const entry: IndexEntry = { table: 'manuals', fields: [{ name: 'body', type: 'text' }] };
  const { ms, mb } = await medians(bench, async () => {
    const { ms, mb } = await loadAndDiscard(bench, { sourceUrl: source.url, documents, entry });
    return { ms, mb };
  });
  return [memoryFigure(`${count(documents)} documents of 1 MB, discarded`, mb, ms)];
}
