// Runs that compare an index with its source: incremental ones with no cursor, and verify.
import type { RunMode } from '@/lib/model/runs/run';
import { readTargets } from '@/lib/store/runs/progress';
import type { Defer } from './clean-up';
import { cachedShop, copyOfShop, psql } from './datasets';
import { startDiscardEndpoint } from './discard-endpoint';
import { dropMeilisearchIndexes, dropOpenSearchIndexes, type EngineAddress } from './engine-client';
import { count, medians, memoryFigure, ratioFigure, timeMs, type Figure } from './figures';
import { peakMegabytes, type Rig } from './rig';
import { CATALOGUE, catalogueRig, type Workbench } from './workbench';

const PAGE = 1000;

async function timeRun(rig: Rig, mode: RunMode): Promise<{ ms: number; written: number }> {
  const run = await rig.waitForRun(await rig.startRun(mode), ({ status }) => status === 'succeeded');
  const [target] = await readTargets(rig.store.db, run.id);
  return { ms: Number(run.finishedAt) - Number(run.createdAt), written: target!.written };
}

function referenceMs(sourceUrl: string): Promise<number> {
  return timeMs(() => psql(sourceUrl, ['-f', 'reference.sql']));
}

export async function incremental(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const sourceUrl = await cachedShop(bench.serverUrl, bench.products);
  const endpoint = await startDiscardEndpoint();
  defer(endpoint.stop);
  const rig = await catalogueRig(bench, { sourceUrl, search: { type: 'opensearch', url: endpoint.url } }, defer);
  await rig.startWorker();
  const { written } = await timeRun(rig, 'full');
  const result = await medians(bench, async () => ({
    productMs: (await timeRun(rig, 'incremental')).ms,
    baselineMs: await referenceMs(sourceUrl),
  }));
  if (endpoint.received() !== written) throw new Error('It wrote documents that had not changed.');
  return [ratioFigure('Incremental with no cursor, nothing changed; no write', result, '`reference.sql`', 1.25)];
}

/** The reply's text, which nothing parses. */
async function fetchText({ url, apiKey }: EngineAddress, path: string, body?: object): Promise<string> {
  const headers = {
    'content-type': 'application/json',
    'accept-encoding': 'identity',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  const response = await fetch(url + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return response.text();
}

async function verifyFigure(
  bench: Workbench,
  rig: Rig,
  sourceUrl: string,
  engine: string,
  readBack: () => Promise<unknown>,
): Promise<Figure> {
  await readBack();
  const result = await medians(bench, async () => ({
    productMs: (await timeRun(rig, 'verify')).ms,
    baselineMs: (await referenceMs(sourceUrl)) + (await timeMs(readBack)),
  }));
  return ratioFigure(`Verify on ${engine}`, result, '`reference.sql`, plus reading the index', 2.5);
}

export async function verifyOpenSearch(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const [sourceUrl, engine] = await Promise.all([cachedShop(bench.serverUrl, bench.products), bench.startOpenSearch()]);
  const rig = await catalogueRig(bench, { sourceUrl, search: { type: 'opensearch', url: engine.url } }, defer);
  defer(() => dropOpenSearchIndexes(engine, rig.index));
  const worker = await rig.startWorker();
  const load = await timeRun(rig, 'full');
  const loadMb = await peakMegabytes(worker);
  async function readBack(): Promise<void> {
    let reply = await fetchText(engine, `/${rig.index}/_search?scroll=1m`, { size: PAGE, sort: ['_doc'] });
    while (!reply.endsWith('"hits":[]}}'))
      reply = await fetchText(engine, '/_search/scroll', {
        scroll: '1m',
        scroll_id: /"_scroll_id":"(.*?)"/.exec(reply)?.[1],
      });
  }
  return [
    memoryFigure(`${count(load.written)} documents into OpenSearch, in worker memory`, loadMb, load.ms),
    await verifyFigure(bench, rig, sourceUrl, 'OpenSearch', readBack),
  ];
}

/** One load serves for three figures, since it takes minutes. Two fields are searchable. */
export async function compareMeilisearch(bench: Workbench, defer: Defer): Promise<Figure[]> {
  const [source, engine] = await Promise.all([copyOfShop(bench, defer), bench.startMeilisearch()]);
  const entry = {
    ...CATALOGUE.indexes[0]!,
    options: { meilisearch: { settings: { searchableAttributes: ['sku', 'title'] } } },
  };
  const search = { type: 'meilisearch', url: engine.url, apiKey: engine.apiKey } as const;
  const rig = await catalogueRig(bench, { sourceUrl: source.url, search, entry }, defer);
  defer(() => dropMeilisearchIndexes(engine, rig.index));
  const worker = await rig.startWorker();
  const load = await timeRun(rig, 'full');
  const loadMb = await peakMegabytes(worker);

  const changed = await medians(bench, async () => {
    const rows = await source.query(
      'update products set price = price + 1 where id % 100 = 1 and deleted_at is null returning id',
    );
    const { ms, written } = await timeRun(rig, 'incremental');
    if (written !== rows.length) throw new Error(`It wrote ${written} documents for ${rows.length} changes.`);
    return { productMs: ms, baselineMs: load.ms };
  });
  async function readBack(): Promise<void> {
    for (let offset = 0; offset < load.written; offset += PAGE)
      await fetchText(engine, `/indexes/${rig.index}/documents?limit=${PAGE}&offset=${offset}`);
  }
  return [
    memoryFigure(`${count(load.written)} documents into Meilisearch, in worker memory`, loadMb, load.ms),
    ratioFigure('Incremental with no cursor into Meilisearch, 1% changed', changed, 'a full load', 0.15),
    await verifyFigure(bench, rig, source.url, 'Meilisearch', readBack),
  ];
}
