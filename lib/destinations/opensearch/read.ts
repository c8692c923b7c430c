import { parseExact, printExact, type ExactJson } from '@/lib/model/exact-json';
import { EngineUnavailable, indexMissing, onIndex } from '../failures';
import { at, FIRST_PAGE_DOCUMENTS, listAt, MAX_PAGE_DOCUMENTS, nextPageSize, textAt } from '../reading';
import type { IndexedDocument } from '../writer';
import { ENGINE, indexPath, jsonRequest, type OpenSearchApi } from './api';
import { count } from './indexes';

const SCROLL = '10m';

export function documentOf(hit: ExactJson): IndexedDocument {
  return { id: textAt(hit, '_id'), body: printExact(at(hit, '_source')) };
}

export async function get(
  { wire }: OpenSearchApi,
  name: string,
  ids: string[],
  signal?: AbortSignal,
): Promise<IndexedDocument[]> {
  if (ids.length === 0) return [];
  const text = await onIndex(ENGINE, name, wire.text(jsonRequest('POST', indexPath(name, '_mget'), { ids }, signal)));
  const results = listAt(parseExact(text), 'docs');
  const failed = results.find((result) => at(result, 'error'));
  if (failed) {
    if (textAt(failed, 'error', 'type') === 'index_not_found_exception') throw indexMissing(ENGINE, name);
    throw unreadable(wire.label, textAt(failed, 'error', 'reason'));
  }
  return results.filter((result) => at(result, 'found')).map(documentOf);
}

/** A scroll's page size is fixed, so it lists the ids, and the documents are fetched as many at a time as fit. */
export async function* scan(api: OpenSearchApi, name: string, signal: AbortSignal): AsyncGenerator<IndexedDocument[]> {
  let size = FIRST_PAGE_DOCUMENTS;
  for await (const ids of scrollIds(api, name)) {
    while (ids.length > 0) {
      const page = await get(api, name, ids.splice(0, size), signal);
      size = nextPageSize(size, page);
      if (page.length > 0) yield page;
    }
  }
}

async function* scrollIds(api: OpenSearchApi, name: string): AsyncGenerator<string[]> {
  const { client, wire } = api;
  await count(api, name);
  const query = { size: MAX_PAGE_DOCUMENTS, sort: ['_doc'], _source: false };
  let { body } = await onIndex(ENGINE, name, client.search({ index: name, scroll: SCROLL, body: query }));
  try {
    for (;;) {
      if (body._shards.failed > 0) throw unreadable(wire.label, 'some shards failed');
      if (body.hits.hits.length === 0) return;
      yield body.hits.hits.map((hit) => String(hit._id));
      ({ body } = await client.scroll({ body: { scroll: SCROLL, scroll_id: String(body._scroll_id) } }));
    }
  } finally {
    // It expires by itself where this fails.
    await client.clearScroll({ body: { scroll_id: String(body._scroll_id) } }).catch(() => undefined);
  }
}

function unreadable(server: string, reason: string): EngineUnavailable {
  return new EngineUnavailable(
    'engine_unavailable',
    `${server} could not read every document: ${reason}.`,
    "Check the cluster's health.",
  );
}
