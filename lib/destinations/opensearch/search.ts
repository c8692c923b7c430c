import { groupBy } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { parseExact, type ExactJson } from '@/lib/model/documents/exact-json';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, holdsText, searchedLeaves, type PlacedLeaf } from '@/lib/model/engines/index-shape';
import { isNested, searchName } from '@/lib/model/engines/opensearch/query-fields';
import { onIndex } from '../failures';
import { at, listAt, textAt } from '../reading';
import { escaped } from '../request';
import { chosenFacets, curlCommand, FACET_VALUES, facetLeaves, leavesOfPlan } from '../search-parts';
import type { Wire } from '../wire';
import type { SearchRequest, SearchResult } from '../writer';
import { ENGINE } from './api';
import { documentOf } from './read';

export async function search(
  wire: Wire,
  plan: IndexPlan,
  request: SearchRequest,
  authenticated: boolean,
): Promise<SearchResult> {
  const facets = facetLeaves(plan);
  const filter = chosenFacets(plan, request).map(([facet, values]) =>
    inside(nestedPath(facet), { terms: { [exactName(facet)]: values } }),
  );
  const body = {
    size: request.limit,
    track_total_hits: true,
    query: { bool: { must: textQuery(plan, request.query.trim()), filter } },
    ...(facets.length > 0 && {
      aggs: Object.fromEntries(facets.map((facet, position) => [`facet_${position}`, aggregation(facet)])),
    }),
  };
  const path = escaped`/${plan.name}/_search`;
  const reply = parseExact(await onIndex(ENGINE, plan.name, wire.text('POST', path, { json: body })));
  return {
    total: Number(textAt(reply, 'hits', 'total', 'value')),
    totalIsLowerBound: textAt(reply, 'timed_out') === 'true' || Number(textAt(reply, '_shards', 'failed')) > 0,
    tookMs: Number(textAt(reply, 'took')),
    hits: listAt(reply, 'hits', 'hits').map(documentOf),
    facets: facets.map((facet, position) => ({
      field: dottedName(facet.leaf),
      values: facetValues(at(reply, 'aggregations', `facet_${position}`)),
    })),
    curl: curlCommand(
      wire.address + path,
      authenticated ? '-u "$OPENSEARCH_USERNAME:$OPENSEARCH_PASSWORD"' : undefined,
      body,
    ),
  };
}

/** Fields under a `nested` relation are reached only by a query of their own. */
function textQuery(plan: IndexPlan, query: string): JsonObject {
  if (query === '') return { match_all: {} };
  const leaves = leavesOfPlan(plan);
  const flagged = searchedLeaves(leaves);
  const groups = groupBy(flagged ?? leaves.filter(({ leaf }) => holdsText(leaf)), (leaf) => `/${nestedPath(leaf)}`);
  const should = Object.entries(flagged ? groups : { '/': [], ...groups }).map(([key, group]) => {
    const fields = key === '/' && !flagged ? ['*'] : group.map(searchName);
    return inside(key.slice(1), {
      simple_query_string: { query, fields, default_operator: 'and', lenient: true, flags: 'WHITESPACE|PHRASE|PREFIX' },
    });
  });
  return { bool: { should } };
}

function nestedPath({ parents }: PlacedLeaf): string {
  const nested = parents.findLast((parent) => parent.nested && parent.cardinality === 'many');
  return nested ? dottedName(nested) : '';
}

function inside(path: string, query: JsonObject): JsonObject {
  return path ? { nested: { path, query, ignore_unmapped: true } } : query;
}

function exactName({ leaf }: PlacedLeaf): string {
  return `${dottedName(leaf)}${leaf.type === 'text' || leaf.type === 'identifier' ? '.keyword' : ''}`;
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
