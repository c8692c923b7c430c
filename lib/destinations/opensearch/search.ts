import type { JsonObject } from '@/lib/model/definition/primitives';
import { parseExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { dottedName, type PlacedLeaf } from '@/lib/model/engines/index-shape';
import { defined } from '@/lib/model/engines/merge-json';
import { isNested } from '@/lib/model/engines/opensearch/query-fields';
import { onIndex } from '../failures';
import { at, listAt, textAt } from '../reading';
import { escaped } from '../request';
import { curlCommand, FACET_VALUES, markedWords, MARKS, matchesOf, readRequest, type Asked } from '../search-parts';
import type { Hit, SearchRequest, SearchResult, WriteTarget } from '../writer';
import type { Cluster } from './api';
import type { Client } from './client';
import { exactName, inside, nestedPath, orderOf, textQuery } from './query';
import { documentOf } from './read';

/** The engine refuses to mark words in a text that is longer than a million characters, unless told where to stop. */
const MARKED_LENGTH = 100_000;
const MARKING = { pre_tags: [MARKS.start], post_tags: [MARKS.end], fields: { '*': {} } };

export async function search(
  wire: Cluster,
  { plan, name }: WriteTarget,
  request: SearchRequest,
  client: Client,
): Promise<SearchResult> {
  const asked = readRequest(plan, request);
  const { facets } = asked;
  const filter = [
    ...asked.filters.map(([placed, values]) => inside(nestedPath(placed), { terms: { [exactName(placed)]: values } })),
    ...asked.ranges.map(([placed, { min, max }]) =>
      inside(nestedPath(placed), { range: { [exactName(placed)]: defined({ gte: min, lte: max }) } }),
    ),
  ];
  const query = textQuery(asked, request.query.trim());
  const body = {
    size: request.limit,
    from: request.page && (request.page - 1) * request.limit,
    track_total_hits: true,
    query: { bool: { must: query, filter } },
    sort: orderOf(asked),
    ...(facets.length > 0 && {
      aggs: Object.fromEntries(facets.map((facet, position) => [`facet_${position}`, aggregation(facet)])),
    }),
  };
  const highlight = { ...MARKING, [wire.flavour.highlightLimit]: MARKED_LENGTH, highlight_query: query };
  const json = { ...body, ...(request.detailed && { highlight }) };
  const path = escaped`/${name}/_search`;
  const reply = parseExact(await onIndex(wire.engine, name, wire.text('POST', path, { json })));
  return {
    total: Number(textAt(reply, 'hits', 'total', 'value')),
    totalIsLowerBound: textAt(reply, 'timed_out') === 'true' || Number(textAt(reply, '_shards', 'failed')) > 0,
    tookMs: Number(textAt(reply, 'took')),
    hits: listAt(reply, 'hits', 'hits').map((hit) => ({
      ...documentOf(hit),
      matches: markedIn(at(hit, 'highlight'), asked),
    })),
    facets: facets.map((facet, position) => ({
      field: dottedName(facet.leaf),
      values: facetValues(at(reply, 'aggregations', `facet_${position}`)),
    })),
    curl: curlCommand(wire.address + path, client.curl, body),
  };
}

function markedIn(highlight: ExactJson, { leaves }: Asked): Hit['matches'] {
  const isLeaf = (name: string): boolean => leaves.some(({ leaf }) => dottedName(leaf) === name);
  return matchesOf(
    [...(highlight instanceof Map ? highlight : [])].map(([name, texts]) => [
      isLeaf(name) ? name : name.replace(/\.(text|keyword)$/, ''),
      markedWords(listAt(texts).map(String)),
    ]),
  );
}

function aggregation(facet: PlacedLeaf): JsonObject {
  const terms = { field: exactName(facet), size: FACET_VALUES };
  if (!isNested(facet)) return { terms };
  return { nested: { path: nestedPath(facet) }, aggs: { inner: { terms, aggs: { roots: { reverse_nested: {} } } } } };
}

function facetValues(result: ExactJson): SearchResult['facets'][number]['values'] {
  return listAt(at(result, 'inner') ?? result, 'buckets').map((bucket) => ({
    value: textAt(bucket, 'key_as_string') || textAt(bucket, 'key'),
    count: Number(textAt(at(bucket, 'roots') ?? bucket, 'doc_count')),
  }));
}
