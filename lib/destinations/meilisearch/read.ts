import pLimit from 'p-limit';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { ID_LIMITS } from '@/lib/model/engines/meilisearch/primary-key';
import { indexMissing, onIndex, refusedWith } from '../failures';
import { cutShort, FIRST_PAGE_DOCUMENTS, nextPageSize, textAt } from '../reading';
import { escaped } from '../request';
import { splitJson } from '../split-json';
import type { IndexedDocument, Reading, WriteTarget } from '../writer';
import { ENGINE, findIndex, requireIndex, type MeilisearchApi } from './api';

const GETS_AT_ONCE = 8;

export function documentOf(document: ExactJson, { mapping }: WriteTarget['plan']): IndexedDocument {
  return { id: textAt(document, String(mapping.primaryKey)), body: printExact(document) };
}

/** The id usually comes first, which spares parsing the document. */
function idOf(body: string, primaryKey: string): string {
  const [, name, id] = /^\{"([^"\\]*)":"?([\w-]+)"?[,}]/.exec(body) ?? [];
  return id && name === primaryKey ? id : textAt(parseExact(body), primaryKey);
}

/** Gives each page with the number of documents that the index had then. */
async function* pages(
  { wire }: MeilisearchApi,
  name: string,
  primaryKey: string,
  { query: filter, signal }: Reading,
): AsyncGenerator<{ page: IndexedDocument[]; total: number }> {
  const path = escaped`/indexes/${name}/documents`;
  for (let offset = 0, limit = FIRST_PAGE_DOCUMENTS; ;) {
    const request = filter
      ? wire.text('POST', `${path}/fetch`, { json: { offset, limit, filter }, signal })
      : wire.text('GET', path, { query: { offset, limit }, signal });
    const page: IndexedDocument[] = [];
    let rest = '';
    // Each document lies inside the reply and its `results`.
    for await (const pieces of splitJson([await onIndex(ENGINE, name, request)], 2)) {
      for (const { before, object } of pieces) {
        if (object) page.push({ id: idOf(object, primaryKey), body: object });
        else rest = before;
      }
    }
    yield { page, total: Number(/"total":(\d+)/.exec(rest)?.[1]) };
    if (page.length === 0) return;
    offset += page.length;
    limit = nextPageSize(limit, page);
  }
}

export async function* scan(
  api: MeilisearchApi,
  { name, plan }: WriteTarget,
  signal: AbortSignal,
): AsyncGenerator<IndexedDocument[]> {
  for await (const { page } of pages(api, name, String(plan.mapping.primaryKey), { signal }))
    if (page.length > 0) yield page;
}

/** Pages go by position, so a delete or a swap between two of them would pass over documents unnoticed. */
export async function* read(api: MeilisearchApi, name: string, reading: Reading): AsyncGenerator<IndexedDocument[]> {
  const index = await requireIndex(api, name);
  const cut = (how: string): Error => cutShort(api.wire.label, name, how);
  let [seen, expected] = [0, undefined as number | undefined];
  for await (const { page, total } of pages(api, name, String(index.primaryKey), reading)) {
    if (expected === undefined) reading.onTotal?.(total);
    if (total < (expected ?? 0)) throw cut('documents were deleted during the read');
    [seen, expected] = [seen + page.length, total];
    if (page.length > 0) yield page;
  }
  const after = await findIndex(api, name);
  if (after?.createdAt !== index.createdAt) throw cut('another index took its place');
  // An insert can hide a delete from the count.
  const deletes =
    after.updatedAt === index.updatedAt
      ? undefined
      : await api.tasks.list({ indexUids: name, types: 'documentDeletion', afterStartedAt: index.updatedAt });
  if (deletes?.results.some(({ details }) => details?.deletedDocuments))
    throw cut('documents were deleted during the read');
  if (seen !== expected) throw cut(`it ended after ${seen} of ${expected} documents`);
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
