import { parseExact, printExact } from '@/lib/model/documents/exact-json';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, holdsText, keyedParent, searchedLeaves } from '@/lib/model/engines/index-shape';
import { fieldsByName } from '@/lib/model/engines/typesense/diff';
import { IndexloomError } from '@/lib/model/errors';
import { onIndex } from '../failures';
import { at, listAt, textAt } from '../reading';
import { escaped, withQuery } from '../request';
import { chosenFacets, curlCommand, FACET_VALUES, facetLeaves, leavesOfPlan } from '../search-parts';
import type { SearchRequest, SearchResult } from '../writer';
import { ENGINE, type Hosts } from './hosts';

const MAX_HITS = 250;

export async function search(hosts: Hosts, plan: IndexPlan, request: SearchRequest): Promise<SearchResult> {
  const declared = fieldsByName(plan.mapping);
  const leaves = leavesOfPlan(plan);
  // Typesense ranks matches by the order of these fields.
  const searched = (searchedLeaves(leaves) ?? leaves)
    .filter(({ leaf }) => holdsText(leaf))
    .map((placed) => dottedName(keyedParent(placed) ?? placed.leaf))
    .filter((name) => declared.has(name) && declared.get(name)?.index !== false);
  const facets = facetLeaves(plan)
    .map(({ leaf }) => dottedName(leaf))
    .filter((name) => declared.has(name));
  const filter = chosenFacets(plan, request).map(([{ leaf }, values]) => {
    const list = values.map((value) => literal(value, String(declared.get(dottedName(leaf))?.type)));
    return `${dottedName(leaf)}:=[${list.join(',')}]`;
  });
  const path = withQuery(escaped`/collections/${plan.name}/documents/search`, {
    q: request.query.trim() || '*',
    per_page: Math.min(request.limit, MAX_HITS),
    ...(searched.length > 0 && { query_by: [...new Set(searched)].join(',') }),
    ...(facets.length > 0 && { facet_by: facets.join(','), max_facet_values: FACET_VALUES }),
    ...(filter.length > 0 && { filter_by: filter.join(' && ') }),
  });
  const reply = parseExact(await onIndex(ENGINE, plan.name, hosts.text('GET', path)));
  return {
    total: Number(textAt(reply, 'found')),
    totalIsLowerBound: textAt(reply, 'search_cutoff') === 'true',
    tookMs: Number(textAt(reply, 'search_time_ms')),
    hits: listAt(reply, 'hits').map((hit) => ({
      id: textAt(hit, 'document', 'id'),
      body: printExact(at(hit, 'document')),
    })),
    facets: listAt(reply, 'facet_counts').map((facet) => ({
      field: textAt(facet, 'field_name'),
      values: listAt(facet, 'counts').map((count) => ({
        value: textAt(count, 'value'),
        count: Number(textAt(count, 'count')),
      })),
    })),
    curl: curlCommand(hosts.current.address + path, '-H "X-TYPESENSE-API-KEY: $TYPESENSE_API_KEY"'),
  };
}

function literal(value: string, type: string): string {
  const isText = type.startsWith('string');
  if (isText ? !/`|\\$/.test(value) : /^[\w.+-]+$/.test(value)) return isText ? `\`${value}\`` : value;
  throw new IndexloomError('invalid_request', `A Typesense filter cannot hold the value ${JSON.stringify(value)}.`, {
    remedy: 'Search for its words instead.',
  });
}
