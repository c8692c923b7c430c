import type { API } from '@opensearch-project/opensearch';
import { clamp, groupBy } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { EngineUnavailable, indexMissing, onIndex, refusedWith, unless } from '../failures';
import { at, cutShort, FIRST_PAGE_DOCUMENTS, listAt, MAX_PAGE_DOCUMENTS, PAGE_LENGTH, textAt } from '../reading';
import { escaped } from '../request';
import { splitJson } from '../split-json';
import type { IndexedDocument, Reading, WriteTarget } from '../writer';
import { vectorFields } from './alterations';
import type { Cluster } from './api';
import { count, requireIndex } from './indexes';
import { withKeysRestored } from './odd-keys';
import { isRoutedIndex, routesToShards, withRouting } from './routing';

const SCROLL = '10m';

export function documentOf(hit: ExactJson): IndexedDocument {
  return { id: textAt(hit, '_id'), body: withKeysRestored(printExact(at(hit, '_source'))) };
}

export async function get(wire: Cluster, target: WriteTarget, ids: string[]): Promise<IndexedDocument[]> {
  const copies = await findCopies(wire, target, ids);
  if (!isRoutedIndex(target)) return copies.map(documentOf);
  return Object.values(groupBy(copies, (copy) => `/${textAt(copy, '_id')}`)).map((same) => {
    const routings = same.map((copy) => textAt(copy, '_routing'));
    // Several copies are wrong whatever they hold, so they read as one with a routing that no row has.
    return withRouting(target, documentOf(same[0]!), routings.join(' and ') || undefined);
  });
}

/** Every stored document with one of these ids, as of this moment. */
export async function findCopies(
  wire: Cluster,
  target: WriteTarget,
  ids: string[],
  { withSource = true, signal }: { withSource?: boolean; signal?: AbortSignal } = {},
): Promise<ExactJson[]> {
  if (ids.length === 0) return [];
  const { name } = target;
  const routes = isRoutedIndex(target) && (await routesToShards(wire, target, signal));
  const json = routes ? { docs: ids.flatMap((_id) => routes.map((routing) => ({ _id, routing }))) } : { ids };
  const query = withSource ? {} : { _source: false, stored_fields: '_routing' };
  const text = await onIndex(wire.engine, name, wire.text('POST', escaped`/${name}/_mget`, { query, json, signal }));
  const results = listAt(parseExact(text), 'docs');
  const failed = results.find((result) => at(result, 'error'));
  if (failed) {
    if (textAt(failed, 'error', 'type') === 'index_not_found_exception') throw indexMissing(wire.engine, name);
    throw unreadable(wire.label, textAt(failed, 'error', 'reason'));
  }
  return results.filter((result) => at(result, 'found'));
}

/** In a search reply, a `_source` lies inside the reply, its `hits`, their list and one hit. */
const SOURCE_DEPTH = 4;
const ROUTING = /"_routing"\s*:\s*("(?:[^"\\]|\\.)*")/;
const LAST_ID = /.*"_id"\s*:\s*("(?:[^"\\]|\\.)*")/s;

export async function* scan(
  wire: Cluster,
  target: WriteTarget,
  signal: AbortSignal,
): AsyncGenerator<IndexedDocument[]> {
  await count(wire, target.name);
  const restore = isRoutedIndex(target) ? withRouting.bind(null, target) : undefined;
  // No comparison looks at vectors, and they are most of a document's bytes.
  const excludes = vectorFields((await requireIndex(wire, target.name)).mappings);
  yield* scroll(wire, target.name, { signal }, excludes.length > 0 ? { excludes } : undefined, restore);
}

export async function* read(wire: Cluster, name: string, reading: Reading): AsyncGenerator<IndexedDocument[]> {
  // From 9.2 Elasticsearch gives vectors only when asked. Earlier versions always do, and refuse the question.
  const whole = { exclude_vectors: false };
  const ask = (): Promise<string> =>
    wire.text('POST', escaped`/${name}/_search`, { json: { size: 0, _source: whole }, signal: reading.signal });
  const mustAsk = wire.flavour.type === 'elasticsearch' && (await unless([400, 404], ask()));
  yield* scroll(wire, name, reading, mustAsk ? whole : undefined);
}

/** A scroll's size is fixed by its first documents, so its replies are cut into pages as they arrive. */
async function* scroll(
  wire: Cluster,
  name: string,
  { query: filter, signal, onTotal }: Reading,
  _source: JsonObject | undefined,
  restore?: (document: IndexedDocument, routing: string | undefined) => IndexedDocument,
): AsyncGenerator<IndexedDocument[]> {
  const query = typeof filter === 'string' ? { query_string: { query: filter } } : filter;
  const path = escaped`/${name}/_search`;
  const sample = await onIndex(
    wire.engine,
    name,
    wire.text('POST', path, { json: { size: FIRST_PAGE_DOCUMENTS, query, _source }, signal }),
  );
  const size = clamp(Math.floor((PAGE_LENGTH * FIRST_PAGE_DOCUMENTS) / sample.length), 1, MAX_PAGE_DOCUMENTS);
  let reply = wire.stream('POST', path, {
    query: { scroll: SCROLL },
    json: { size, query, _source, sort: ['_doc'] },
    signal,
  });
  let scrollId: string | undefined;
  try {
    for (let seen = 0; ;) {
      let [page, length, outline] = [[] as IndexedDocument[], 0, ''];
      for await (const pieces of splitJson(reply, SOURCE_DEPTH)) {
        for (const { before, object } of pieces) {
          outline += object ? `${before}0` : before;
          const id = LAST_ID.exec(before)?.[1];
          if (!object || !id) continue;
          const document = { id: JSON.parse(id) as string, body: withKeysRestored(object) };
          const routing = restore && ROUTING.exec(before.slice(before.lastIndexOf('"_id"')))?.[1];
          page.push(restore ? restore(document, routing && JSON.parse(routing)) : document);
          length += object.length;
        }
        if (length < 2 * PAGE_LENGTH) continue;
        yield page;
        [page, length] = [[], 0];
      }
      const { _scroll_id, _shards, hits } = JSON.parse(outline) as API.Search_ResponseBody;
      scrollId = _scroll_id;
      if (_shards.failed > 0) throw unreadable(wire.label, 'some shards failed');
      const total = Number((hits.total as { value: number }).value);
      if (seen === 0) onTotal?.(total);
      if (hits.hits.length === 0 && seen < total)
        throw cutShort(wire.label, name, `it ended after ${seen} of ${total} documents`);
      if (hits.hits.length === 0) return;
      seen += hits.hits.length;
      // An index that keeps no `_source` gives only ids.
      yield [...page, ...hits.hits.flatMap((hit) => ('_source' in hit ? [] : { id: String(hit._id), body: 'null' }))];
      reply = wire.stream('POST', '/_search/scroll', { json: { scroll: SCROLL, scroll_id: scrollId }, signal });
    }
  } catch (error) {
    throw refusedWith(error, 404) ? cutShort(wire.label, name, 'it was deleted, or the scroll expired') : error;
  } finally {
    // If this fails, the scroll expires by itself.
    if (scrollId)
      await wire.json('DELETE', '/_search/scroll', { json: { scroll_id: scrollId } }).catch(() => undefined);
  }
}

function unreadable(server: string, reason: string): EngineUnavailable {
  return new EngineUnavailable(
    'engine_unavailable',
    `${server} could not read every document: ${reason}.`,
    "Check the cluster's health.",
  );
}
