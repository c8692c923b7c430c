import type { Settings } from 'meilisearch';
import { parseExact, type ExactJson } from '@/lib/model/documents/exact-json';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName } from '@/lib/model/engines/index-shape';
import { onIndex } from '../failures';
import { at, listAt, textAt } from '../reading';
import { escaped } from '../request';
import { chosenFacets, curlCommand, FACET_VALUES, facetLeaves } from '../search-parts';
import type { SearchRequest, SearchResult } from '../writer';
import { ENGINE, type MeilisearchApi } from './api';
import { documentOf } from './read';

export async function search(
  { wire }: MeilisearchApi,
  plan: IndexPlan,
  request: SearchRequest,
  hasKey: boolean,
): Promise<SearchResult> {
  const index = escaped`/indexes/${plan.name}`;
  // An index that was there first keeps its own settings, and asking it for a facet that it lacks is an error.
  const settings = await onIndex(ENGINE, plan.name, wire.json<Settings>('GET', `${index}/settings`));
  const { filterableAttributes: filterable, pagination, distinctAttribute } = settings;
  const facets = facetLeaves(plan)
    .map(({ leaf }) => dottedName(leaf))
    .filter((field) => filterable?.some((name) => typeof name !== 'string' || `${field}.`.startsWith(`${name}.`)));
  const filter = chosenFacets(plan, request).map(([{ leaf }, values]) =>
    values.map((value) => `${quote(dottedName(leaf))} = ${quote(value)}`),
  );
  const body = {
    q: request.query,
    // Unlike `limit`, this has the hits counted and not estimated.
    hitsPerPage: request.limit,
    ...(facets.length > 0 && { facets }),
    ...(filter.length > 0 && { filter }),
  };
  const path = `${index}/search`;
  const post = async (to: string, json: object): Promise<ExactJson> =>
    parseExact(await wire.text('POST', to, { json }));
  const reply = await post(path, body);
  const counted = Number(textAt(reply, 'totalHits'));
  const capped = counted >= (pagination?.maxTotalHits ?? Infinity);
  // A search stops counting at `maxTotalHits`. A listing does not, and without words it finds the same documents.
  const listing =
    capped && request.query.trim() === '' && !distinctAttribute
      ? await post(`${index}/documents/fetch`, { filter: body.filter, limit: 0 })
      : undefined;
  return {
    total: listing === undefined ? counted : Number(textAt(listing, 'total')),
    totalIsLowerBound: capped && listing === undefined,
    tookMs: Number(textAt(reply, 'processingTimeMs')),
    hits: listAt(reply, 'hits').map((hit) => documentOf(hit, plan)),
    facets: facets.map((field) => ({ field, values: commonest(at(reply, 'facetDistribution', field)) })),
    curl: curlCommand(wire.address + path, hasKey ? '-H "Authorization: Bearer $MEILISEARCH_KEY"' : undefined, body),
  };
}

function quote(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`;
}

function commonest(counts: ExactJson): SearchResult['facets'][number]['values'] {
  const values =
    counts instanceof Map ? [...counts].map(([value, count]) => ({ value, count: Number(textAt(count)) })) : [];
  return values.sort((a, b) => b.count - a.count).slice(0, FACET_VALUES);
}
