import { attempt, partition } from 'es-toolkit';
import type { DeleteResponse } from 'typesense';
import { IndexloomError } from '@/lib/model/errors';
import { EngineUnavailable, indexMissing, onIndex, refusedWith, rejectionOf, unless } from '../failures';
import { cutShort, MAX_PAGE_DOCUMENTS, PAGE_LENGTH } from '../reading';
import { escaped, madeUpId, ndjson, withMember, type Query } from '../request';
import type { IndexedDocument, Operation, Reading, WriteResult, WriteTarget } from '../writer';
import { requireCollection } from './collections';
import { embeddingNames, withKnownEmbeddings } from './embeddings';
import { ENGINE, WHY_422, type Hosts } from './hosts';

/** Measured after URL escaping. It keeps a request line within what gateways allow. */
const MAX_FILTER_LENGTH = 6000;

interface LineResult {
  success: boolean;
  code?: number;
  error?: string;
}

const MISSING_REFERENCE = /^Reference document having/;
const REFERENCE_RETRIES = 2;
const referenceMisses = new WeakMap<Operation, number>();

export async function write(
  hosts: Hosts,
  target: WriteTarget,
  operations: Operation[],
  { signal, maxRetries }: { signal: AbortSignal; maxRetries: number },
): Promise<WriteResult> {
  const upserts = operations.filter(({ body }) => body);
  const ids = operations.filter(({ body, id }) => !body && id !== '').map(({ id }) => id);
  const absent = ids.length - (await deleteDocuments(hosts, target.name, ids, signal));
  const result: WriteResult = { rejected: [], retry: [], ...(absent > 0 && { absent }) };
  if (upserts.length === 0) return result;

  /** The document that it refers to may be on its way, by another index's delivery. */
  function mayWait(operation: Operation): boolean {
    const misses = (referenceMisses.get(operation) ?? 0) + 1;
    referenceMisses.set(operation, misses);
    return misses <= Math.min(REFERENCE_RETRIES, maxRetries);
  }

  const documents = upserts.map((operation) => ({ id: operation.id, body: bodyOf(operation) }));
  const lines: LineResult[] = [];
  for await (const bodies of withKnownEmbeddings(hosts, target, documents))
    for (const line of await importLines(hosts, target.name, bodies, signal)) lines.push(line);
  // By position: the id on a result line can be that of the line before.
  for (const [position, operation] of upserts.entries()) {
    const { success, code = 400, error = '' } = lines[position]!;
    if (success) continue;
    if (code === 422) {
      throw new IndexloomError('engine_refused', `${hosts.current.label} refused the documents (422: ${error}).`, {
        remedy: WHY_422,
      });
    }
    const isEarly = MISSING_REFERENCE.test(error);
    if (code === 429 || code >= 500 || (isEarly && !target.staging && mayWait(operation))) {
      result.retry.push(operation);
      result.retryReason = `${code}: ${error}`;
    } else {
      const reason = isEarly ? `${error} With \`async_reference: true\` a document may come first.` : error;
      const field = /^Field `(.+?)`/.exec(reason)?.[1];
      result.rejected.push(rejectionOf(operation, { code: 'invalid_document', reason, field }));
    }
  }
  return result;
}

function bodyOf(operation: Operation): Uint8Array {
  if (operation.id !== '') return operation.body!;
  return withMember(operation.body!, `"id":"${madeUpId(operation)}"`);
}

/** Gives the number of documents that it deleted. */
async function deleteDocuments(hosts: Hosts, name: string, ids: string[], signal: AbortSignal): Promise<number> {
  const remove = <Reply>(path: string, query: Query): Promise<Reply> =>
    onIndex(ENGINE, name, hosts.json<Reply>('DELETE', path, { query, signal }));
  const { filters, byPath } = idFilters(ids);
  let deleted = 0;
  for (const filter of filters) {
    const reply = await remove<DeleteResponse>(escaped`/collections/${name}/documents`, { filter_by: filter });
    deleted += reply.num_deleted;
  }
  for (const id of byPath) {
    // The reply is the document or, where there was none, only the id.
    const found = await remove<object>(escaped`/collections/${name}/documents/${id}`, { ignore_not_found: true });
    if (Object.keys(found).length > 1) deleted++;
  }
  return deleted;
}

/** Never compressed: Typesense cuts a body short at ten times its compressed size, and still answers 200. */
export async function importLines(
  hosts: Hosts,
  name: string,
  bodies: Uint8Array[],
  signal: AbortSignal,
): Promise<LineResult[]> {
  const request = hosts.text('POST', escaped`/collections/${name}/documents/import`, {
    // With an `auto` field in the schema, the default is to convert values silently.
    query: { action: 'upsert', dirty_values: 'reject' },
    headers: { 'content-type': 'text/plain' },
    body: ndjson(bodies),
    signal,
  });
  const lines = (await onIndex(ENGINE, name, request)).split('\n').filter(Boolean);
  if (lines.length !== bodies.length || !lines.every((line) => line.startsWith('{') && line.endsWith('}'))) {
    const message = `${hosts.current.label} answered for ${lines.length} of ${bodies.length} documents.`;
    throw new EngineUnavailable('engine_unavailable', message, 'Check what stands in front of it.', {
      uncertain: true,
    });
  }
  return lines.map((line) => JSON.parse(line) as LineResult);
}

function documentOf(body: string): IndexedDocument {
  return { id: (JSON.parse(body) as { id: string }).id, body };
}

/** Takes the bare filter, or a search's own parameters, as in `q=*&filter_by=…`. */
function filterOf(query: Reading['query']): string | undefined {
  if (typeof query !== 'string') return query && String(query.filter_by);
  // Not by URLSearchParams, since a filter has `&&` and `+` in it.
  const parts = /^(q|filter_by)=/.test(query) ? query.split(/(?<!&)&(?=[a-z_]+=)/) : [`filter_by=${query}`];
  const others = parts.filter((part) => !/^(filter_by=|q=\*$|query_by=)/.test(part));
  if (others.length === 0) return parts.find((part) => part.startsWith('filter_by='))?.slice('filter_by='.length);
  throw new IndexloomError('invalid_query', `Typesense exports by a filter alone, so it cannot take "${others[0]}".`, {
    remedy: 'Keep only filter_by, and q=*.',
  });
}

export async function* read(
  hosts: Hosts,
  name: string,
  { query, signal, onTotal }: Reading,
): AsyncGenerator<IndexedDocument[]> {
  const filter = filterOf(query);
  async function count(): Promise<number> {
    if (!filter) return (await requireCollection(hosts, name)).documents;
    const request = hosts.json<{ found: number }>('GET', escaped`/collections/${name}/documents/search`, {
      query: { q: '*', filter_by: filter, per_page: 0 },
      signal,
    });
    return (await request).found;
  }
  await requireCollection(hosts, name);
  const before = await count();
  onTotal?.(before);
  let seen = 0;
  for await (const page of scan(hosts, name, signal, { filter })) {
    seen += page.length;
    yield page;
  }
  if (seen < before && seen < (await count()))
    throw cutShort(hosts.current.label, name, `it ended after ${seen} of ${before} documents`);
}

export async function* scan(
  hosts: Hosts,
  name: string,
  signal: AbortSignal,
  { filter, withoutEmbeddings }: { filter?: string; withoutEmbeddings?: boolean },
): AsyncGenerator<IndexedDocument[]> {
  // Also finds a node that answers, since a stream cannot move to another.
  const { physicalName, mapping } = await requireCollection(hosts, name);
  const excluded = withoutEmbeddings ? embeddingNames(mapping) : undefined;
  /** An export that is cut off still has the status 200, and ends in a line that is no document. */
  function checked(line: string): IndexedDocument {
    const [, document] = attempt(() => documentOf(line));
    if (typeof document?.id === 'string') return document;
    throw cutShort(hosts.current.label, name, 'its export has a line that is no document');
  }
  async function* exported(collection: string): AsyncGenerator<IndexedDocument[]> {
    let [page, length, unfinished] = [[] as IndexedDocument[], 0, ''];
    for await (const chunk of hosts.current.stream('GET', escaped`/collections/${collection}/documents/export`, {
      query: { filter_by: filter, exclude_fields: excluded },
      signal,
    })) {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        length += line.length;
        if (page.push(checked(line)) < MAX_PAGE_DOCUMENTS && length < PAGE_LENGTH) continue;
        yield page;
        [page, length] = [[], 0];
      }
    }
    if (unfinished) page.push(checked(unfinished));
    if (page.length > 0) yield page;
  }
  try {
    // An export by an alias stalls if the alias moves. But a key that is limited to the alias may read no other name.
    yield* exported(physicalName);
  } catch (error) {
    if (!refusedWith(error, 401) || physicalName === name)
      throw refusedWith(error, 404) ? indexMissing(ENGINE, name) : error;
    yield* exported(name);
  }
}

/** By filter where it can, since a GET of the id `search` or `export` would reach that route instead. */
export async function get(hosts: Hosts, name: string, ids: string[]): Promise<IndexedDocument[]> {
  const { filters, byPath } = idFilters(ids.filter((id) => id !== ''));
  const replies: (string | undefined)[] = [];
  for (const filter of filters) {
    const request = hosts.text('GET', escaped`/collections/${name}/documents/export`, { query: { filter_by: filter } });
    replies.push(await onIndex(ENGINE, name, request));
  }
  if (byPath.length > 0) await requireCollection(hosts, name);
  for (const id of byPath)
    replies.push(await unless([404], hosts.text('GET', escaped`/collections/${name}/documents/${id}`)));
  return replies.flatMap((reply) => reply?.split('\n').filter(Boolean).map(documentOf) ?? []);
}

/**
 * In a filter, `*` matches every document, a backtick or an outer space is dropped so that another id matches, and a
 * backslash can swallow the ids after it. Control characters were never tried on a server, so they count too.
 */
function fitsInFilter(value: string): boolean {
  return value !== '*' && !/[`\\\p{Cc}]|^\s|\s$/u.test(value);
}

/** Filters that match most of the ids, and the ids that can only be reached one at a time, by path. */
function idFilters(ids: string[]): { filters: string[]; byPath: string[] } {
  const [safe, byPath] = partition(ids, fitsInFilter);
  const groups: string[][] = [];
  let room = 0;
  for (const id of safe) {
    const length = encodeURIComponent(`\`${id}\`,`).length;
    if (length > room) {
      groups.push([]);
      room = MAX_FILTER_LENGTH;
    }
    groups.at(-1)?.push(`\`${id}\``);
    room -= length;
  }
  return { filters: groups.map((group) => `id:[${group.join(',')}]`), byPath };
}
