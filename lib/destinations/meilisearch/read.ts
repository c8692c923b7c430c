import pLimit from 'p-limit';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { ID_LIMITS } from '@/lib/model/engines/meilisearch/primary-key';
import { indexMissing, onIndex, refusedWith } from '../failures';
import { FIRST_PAGE_DOCUMENTS, nextPageSize, textAt } from '../reading';
import { escaped } from '../request';
import { splitJson } from '../split-json';
import type { IndexedDocument, WriteTarget } from '../writer';
import { ENGINE, type MeilisearchApi } from './api';

const GETS_AT_ONCE = 8;

export function documentOf(document: ExactJson, { mapping }: WriteTarget['plan']): IndexedDocument {
  return { id: textAt(document, String(mapping.primaryKey)), body: printExact(document) };
}

/** The id usually comes first, which spares parsing the document. */
function idOf(body: string, plan: WriteTarget['plan']): string {
  const [, name, id] = /^\{"([^"\\]*)":"?([\w-]+)"?[,}]/.exec(body) ?? [];
  return id && name === plan.mapping.primaryKey ? id : documentOf(parseExact(body), plan).id;
}

export async function* scan(
  { wire }: MeilisearchApi,
  { name, plan }: WriteTarget,
  signal: AbortSignal,
): AsyncGenerator<IndexedDocument[]> {
  for (let offset = 0, limit = FIRST_PAGE_DOCUMENTS; ;) {
    const request = wire.text('GET', escaped`/indexes/${name}/documents`, { query: { offset, limit }, signal });
    const page: IndexedDocument[] = [];
    // Each document lies inside the reply and its `results`.
    for await (const pieces of splitJson([await onIndex(ENGINE, name, request)], 2))
      for (const { object } of pieces) if (object) page.push({ id: idOf(object, plan), body: object });
    if (page.length === 0) return;
    yield page;
    offset += page.length;
    limit = nextPageSize(limit, page);
  }
}

/** One request for each: only newer versions can fetch several ids at once. */
export async function get(api: MeilisearchApi, target: WriteTarget, ids: string[]): Promise<IndexedDocument[]> {
  const legal = new RegExp(ID_LIMITS.legal);
  const limit = pLimit(GETS_AT_ONCE);
  try {
    const found = await limit.map(
      ids.filter((id) => legal.test(id)),
      (id) => getOne(api, target, id),
    );
    return found.filter((document) => document !== undefined);
  } finally {
    limit.clearQueue();
  }
}

async function getOne(api: MeilisearchApi, target: WriteTarget, id: string): Promise<IndexedDocument | undefined> {
  try {
    return { id, body: await api.wire.text('GET', escaped`/indexes/${target.name}/documents/${id}`) };
  } catch (error) {
    if (!refusedWith(error, 404, 405)) throw error;
    if (error.words.code === 'document_not_found') return undefined;
    if (error.words.status === 404) throw indexMissing(ENGINE, target.name);
  }
  // An id such as `fetch` is also the name of a route, so its document has to be looked for.
  for await (const page of scan(api, target, api.wire.closed)) {
    const found = page.find((document) => document.id === id);
    if (found) return found;
  }
}
