import type { Settings } from 'meilisearch';
import type { Json } from '@/lib/model/definition/primitives';
import { parseExact, type ExactJson } from '@/lib/model/documents/exact-json';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, searchedLeaves, type PlacedLeaf } from '@/lib/model/engines/index-shape';
import { isFilterable } from '@/lib/model/engines/meilisearch/filterable';
import { defined } from '@/lib/model/engines/merge-json';
import { onIndex } from '../failures';
import { at, listAt, textAt } from '../reading';
import { escaped } from '../request';
import { curlCommand, FACET_VALUES, markedWords, MARKS, matchesOf, readRequest } from '../search-parts';
import type { Hit, SearchRequest, SearchResult, WriteTarget } from '../writer';
import { ENGINE, type MeilisearchApi } from './api';
import { documentOf } from './read';

export async function search(
  { wire }: MeilisearchApi,
  { plan, name }: WriteTarget,
  request: SearchRequest,
  hasKey: boolean,
): Promise<SearchResult> {
  const index = escaped`/indexes/${name}`;
  const asked = readRequest(plan, request);
  // An index that was there first keeps its own settings, and asking it for a facet that it lacks is an error.
  const settings = await onIndex(ENGINE, name, wire.json<Settings>('GET', `${index}/settings`));
  const { filterableAttributes: filterable, pagination, distinctAttribute } = settings;
  const facets = asked.facets
    .map(({ leaf }) => dottedName(leaf))
    .filter((field) => isFilterable(filterable as Json, field));
  const filter = [
    ...asked.filters.map(([{ leaf }, values]) => values.map((value) => `${quote(dottedName(leaf))} = ${quote(value)}`)),
    ...asked.ranges.flatMap(([{ leaf }, { min, max }]) =>
      Object.entries(defined({ '>=': min, '<=': max })).map(
        ([sign, end]) => `${quote(dottedName(leaf))} ${sign} ${end}`,
      ),
    ),
  ];
  const body = {
    q: request.query,
    // Unlike `limit`, this has the hits counted and not estimated.
    hitsPerPage: request.limit,
    page: request.page,
    ...(facets.length > 0 && { facets }),
    ...(filter.length > 0 && { filter }),
    ...(request.sort && { sort: [`${request.sort.field}:${request.sort.direction}`] }),
  };
  const marking = { attributesToHighlight: ['*'], highlightPreTag: MARKS.start, highlightPostTag: MARKS.end };
  const path = `${index}/search`;
  const post = async (to: string, json: object): Promise<ExactJson> =>
    parseExact(await wire.text('POST', to, { json }));
  const reply = await post(path, { ...body, ...(request.detailed && request.query !== '' && marking) });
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
    hits: listAt(reply, 'hits').map((hit) => hitOf(hit as Map<string, ExactJson>, plan, asked.leaves)),
    facets: facets.map((field) => ({ field, values: commonest(at(reply, 'facetDistribution', field)) })),
    curl: curlCommand(wire.address + path, hasKey ? '-H "Authorization: Bearer $MEILISEARCH_KEY"' : undefined, body),
  };
}

function hitOf(hit: Map<string, ExactJson>, plan: IndexPlan, leaves: PlacedLeaf[]): Hit {
  const found = markedIn(at(hit, '_formatted'), []);
  hit.delete('_formatted');
  // Meilisearch marks words in fields that it does not search, too.
  const searched = searchedLeaves(leaves)?.map(({ leaf }) => `${dottedName(leaf)}.`);
  const matches = matchesOf(found).filter(
    ({ field }) => searched?.some((name) => `${field}.`.startsWith(name)) ?? true,
  );
  return { ...documentOf(hit, plan), matches };
}

function markedIn(value: ExactJson, names: string[]): [field: string, words: string[]][] {
  if (value instanceof Map) return [...value].flatMap(([name, inner]) => markedIn(inner, [...names, name]));
  if (Array.isArray(value)) return value.flatMap((item) => markedIn(item, names));
  return typeof value === 'string' ? [[names.join('.'), markedWords([value])]] : [];
}

export function snippet({ wire }: MeilisearchApi, { name }: IndexPlan): string {
  return `import { Meilisearch } from 'meilisearch';

const client = new Meilisearch({ host: ${JSON.stringify(wire.address)}, apiKey: process.env.MEILISEARCH_KEY });

export async function search(text) {
  const { hits } = await client.index(${JSON.stringify(name)}).search(text);
  return hits;
}
`;
}

function quote(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`;
}

function commonest(counts: ExactJson): SearchResult['facets'][number]['values'] {
  const values =
    counts instanceof Map ? [...counts].map(([value, count]) => ({ value, count: Number(textAt(count)) })) : [];
  return values.sort((a, b) => b.count - a.count).slice(0, FACET_VALUES);
}
