import type { API } from '@opensearch-project/opensearch';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { EngineUnavailable, indexMissing, onIndex } from '../failures';
import { at, FIRST_PAGE_DOCUMENTS, listAt, MAX_PAGE_DOCUMENTS, nextPageSize, textAt } from '../reading';
import { escaped } from '../request';
import type { Wire } from '../wire';
import type { IndexedDocument } from '../writer';
import { ENGINE } from './api';
import { count } from './indexes';

const SCROLL = '10m';

export function documentOf(hit: ExactJson): IndexedDocument {
  return { id: textAt(hit, '_id'), body: printExact(at(hit, '_source')) };
}

export async function get(wire: Wire, name: string, ids: string[], signal?: AbortSignal): Promise<IndexedDocument[]> {
  if (ids.length === 0) return [];
  const text = await onIndex(ENGINE, name, wire.text('POST', escaped`/${name}/_mget`, { json: { ids }, signal }));
  const results = listAt(parseExact(text), 'docs');
  const failed = results.find((result) => at(result, 'error'));
  if (failed) {
    if (textAt(failed, 'error', 'type') === 'index_not_found_exception') throw indexMissing(ENGINE, name);
    throw unreadable(wire.label, textAt(failed, 'error', 'reason'));
  }
  return results.filter((result) => at(result, 'found')).map(documentOf);
}

/** A scroll's page size is fixed, so it lists the ids, and the documents are fetched as many at a time as fit. */
export async function* scan(wire: Wire, name: string, signal: AbortSignal): AsyncGenerator<IndexedDocument[]> {
  let size = FIRST_PAGE_DOCUMENTS;
  for await (const ids of scrollIds(wire, name)) {
    while (ids.length > 0) {
      const page = await get(wire, name, ids.splice(0, size), signal);
      size = nextPageSize(size, page);
      if (page.length > 0) yield page;
    }
  }
}

async function* scrollIds(wire: Wire, name: string): AsyncGenerator<string[]> {
  await count(wire, name);
  const first = wire.json<API.Search_ResponseBody>('POST', escaped`/${name}/_search`, {
    query: { scroll: SCROLL },
    json: { size: MAX_PAGE_DOCUMENTS, sort: ['_doc'], _source: false },
  });
  let body = await onIndex(ENGINE, name, first);
  try {
    for (;;) {
      if (body._shards.failed > 0) throw unreadable(wire.label, 'some shards failed');
      if (body.hits.hits.length === 0) return;
      yield body.hits.hits.map((hit) => String(hit._id));
      body = await wire.json('POST', '/_search/scroll', { json: { scroll: SCROLL, scroll_id: body._scroll_id } });
    }
  } finally {
    // If this fails, the scroll expires by itself.
    await wire.json('DELETE', '/_search/scroll', { json: { scroll_id: body._scroll_id } }).catch(() => undefined);
  }
}

function unreadable(server: string, reason: string): EngineUnavailable {
  return new EngineUnavailable(
    'engine_unavailable',
    `${server} could not read every document: ${reason}.`,
    "Check the cluster's health.",
  );
}
