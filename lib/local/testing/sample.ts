import { listPipelines } from '@/lib/model/api/monitoring';
import { getRun, startRun, type RunDetail } from '@/lib/model/api/runs';
import { meilisearchUrl } from '../meilisearch';
import { SAMPLE_PIPELINE } from '../sample/sample-pipeline';
import { readRecords } from '../server-records';
import { waitFor } from '../wait-for';
import type { Api } from './api-client';

/** Runs the pipeline that the first start adds, and resolves to the finished run. */
export async function runSample(api: Api): Promise<RunDetail> {
  const { items } = await api(listPipelines);
  const id = items.find(({ name }) => name === SAMPLE_PIPELINE.name)?.id ?? '';
  const params = { id: (await api(startRun, { params: { id }, body: { mode: 'full' } })).id };
  return waitFor(() => api(getRun, { params }).then((run) => run.finishedAt !== null && run), {
    timeoutMs: 120_000,
    intervalMs: 250,
    what: 'the sample run to end',
  });
}

/** Searches the sample's index in a home's own Meilisearch. */
export async function searchSample(home: string, text: string): Promise<{ brand: { name: string } }[]> {
  const { port = 0, key = '' } = (await readRecords(home)).meilisearch ?? {};
  const url = `${meilisearchUrl(port)}/indexes/sample-shop_products/search?${new URLSearchParams({ q: text })}`;
  const response = await fetch(url, { headers: { authorization: `Bearer ${key}` } });
  return (await response.json()).hits;
}
