import pLimit from 'p-limit';
import { ID_LIMITS } from '@/lib/model/engines/meilisearch/primary-key';
import { parseExact, printExact, type ExactJson } from '@/lib/model/exact-json';
import { indexMissing, onIndex, refusedWith } from '../failures';
import { FIRST_PAGE_DOCUMENTS, listAt, nextPageSize, textAt } from '../reading';
import type { IndexedDocument, WriteTarget } from '../writer';
import { ENGINE, type MeilisearchApi } from './api';

const GETS_AT_ONCE = 8;

export function documentOf(document: ExactJson, { mapping }: WriteTarget['plan']): IndexedDocument {
  return { id: textAt(document, String(mapping.primaryKey)), body: printExact(document) };
}

export async function* scan(
  { wire }: MeilisearchApi,
  { name, plan }: WriteTarget,
  signal: AbortSignal,
): AsyncGenerator<IndexedDocument[]> {
  for (let offset = 0, limit = FIRST_PAGE_DOCUMENTS; ;) {
    const path = `/indexes/${name}/documents?offset=${offset}&limit=${limit}`;
    const reply = parseExact(await onIndex(ENGINE, name, wire.text({ method: 'GET', path, signal })));
    const page = listAt(reply, 'results').map((document) => documentOf(document, plan));
    if (page.length === 0) return;
    yield page;
    offset += page.length;
    limit = nextPageSize(limit, page);
  }
}

/** One request for each: only newer versions can fetch several ids at once. */
export async function get({ wire }: MeilisearchApi, { name }: WriteTarget, ids: string[]): Promise<IndexedDocument[]> {
  const legal = new RegExp(ID_LIMITS.legal);
  const limit = pLimit(GETS_AT_ONCE);
  const found = await limit.map(
    ids.filter((id) => legal.test(id)),
    async (id): Promise<IndexedDocument[]> => {
      try {
        return [{ id, body: await wire.text({ method: 'GET', path: `/indexes/${name}/documents/${id}` }) }];
      } catch (error) {
        if (refusedWith(error, 404) && error.words.code === 'document_not_found') return [];
        limit.clearQueue();
        throw refusedWith(error, 404) ? indexMissing(ENGINE, name) : error;
      }
    },
  );
  return found.flat();
}
