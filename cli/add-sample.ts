import { joinServer } from '@/lib/local/local-servers';
import { SAMPLE_DESTINATION, SAMPLE_PIPELINE, SAMPLE_SOURCE } from '@/lib/local/sample/sample-pipeline';
import { createSampleShop } from '@/lib/local/sample/sample-shop';
import type { Connection } from '@/lib/model/connections/connection';
import { findConnection, saveConnection } from '@/lib/store/connections/connections';
import { findPipeline, savePipeline } from '@/lib/store/pipelines/pipelines';
import type { Store } from '@/lib/store/store';

/** Starts the local Meilisearch and, the first time, adds the sample shop with its connections and a pipeline. */
export async function addSample(store: Store, home: string, serverUrl: string): Promise<void> {
  const search = await joinServer(home, 'meilisearch');
  await createSampleShop(serverUrl, async (url) => {
    console.error('Adding the sample shop');
    await putConnection(store, SAMPLE_SOURCE, { type: 'postgres', url });
    await putConnection(store, SAMPLE_DESTINATION, { type: 'meilisearch', url: search.url, apiKey: search.key });
    const existing = await findPipeline(store.db, SAMPLE_PIPELINE.name);
    await savePipeline(store.db, { id: existing?.id, definition: SAMPLE_PIPELINE, author: 'first start' });
  });
}

async function putConnection(store: Store, name: string, connection: Connection): Promise<void> {
  const existing = await findConnection(store.db, name);
  await saveConnection(store, { id: existing?.id, name, connection });
}
