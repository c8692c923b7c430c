import { uniq } from 'es-toolkit';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, holdsText, keyedParent, searchedLeaves } from '@/lib/model/engines/index-shape';
import { defined } from '@/lib/model/engines/merge-json';
import { fieldsByName } from '@/lib/model/engines/typesense/diff';
import { MAX_TIE_BREAKERS } from '@/lib/model/engines/typesense/typesense';
import { IndexloomError } from '@/lib/model/errors';
import { refusedWith } from '../failures';
import { at, listAt, textAt } from '../reading';
import { escaped, withQuery, type Query } from '../request';
import { curlCommand, FACET_VALUES, matchesOf, readRequest, type Asked } from '../search-parts';
import type { SearchRequest, SearchResult, WriteTarget } from '../writer';
import { requireCollection } from './collections';
import { embeddingNames } from './embeddings';
import type { Hosts } from './hosts';

const MAX_HITS = 250;

/** What every search of the index is sent with. */
function standingParameters(plan: IndexPlan, { leaves, tuning, sort }: Asked): Query {
  const declared = fieldsByName(plan.mapping);
  // Typesense ranks matches by the order of these fields.
  const searched = (searchedLeaves(leaves) ?? leaves)
    .filter(({ leaf }) => holdsText(leaf))
    .map((placed) => dottedName(keyedParent(placed) ?? placed.leaf))
    .filter((name) => declared.has(name) && declared.get(name)?.index !== false);
  const ties = tuning.rankBy
    .filter(({ field }) => declared.has(field))
    .map(({ field, direction }) => `${field}:${direction}`);
  const order = [...(sort ? [`${dottedName(sort[0].leaf)}:${sort[1]}`] : []), '_text_match:desc', ...ties];
  return {
    query_by: uniq(searched).join(',') || undefined,
    sort_by: order.length > 1 ? order.slice(0, MAX_TIE_BREAKERS + 1).join(',') : undefined,
    exclude_fields: embeddingNames(plan.mapping),
    num_typos: tuning.typos === false ? 0 : undefined,
  };
}

export async function search(hosts: Hosts, { plan, name }: WriteTarget, request: SearchRequest): Promise<SearchResult> {
  const declared = fieldsByName(plan.mapping);
  const asked = readRequest(plan, request);
  const facets = asked.facets.map(({ leaf }) => dottedName(leaf)).filter((field) => declared.has(field));
  const filter = [
    ...asked.filters.map(([{ leaf }, values]) => {
      const list = values.map((value) => literal(value, String(declared.get(dottedName(leaf))?.type)));
      return `${dottedName(leaf)}:=[${list.join(',')}]`;
    }),
    ...asked.ranges.flatMap(([{ leaf }, { min, max }]) =>
      Object.entries(defined({ '>=': min, '<=': max })).map(([sign, end]) => `${dottedName(leaf)}:${sign}${end}`),
    ),
  ];
  // Typesense's own stop words are a global set, which a candidate could not have apart from the index that serves.
  const words = request.query.split(/\s+/).filter((word) => !asked.tuning.stopWords.includes(word.toLowerCase()));
  const path = withQuery(escaped`/collections/${name}/documents/search`, {
    q: words.join(' ').trim() || '*',
    per_page: Math.min(request.limit, MAX_HITS),
    page: request.page,
    ...standingParameters(plan, asked),
    ...(facets.length > 0 && { facet_by: facets.join(','), max_facet_values: FACET_VALUES }),
    ...(filter.length > 0 && { filter_by: filter.join(' && ') }),
  });
  const text = await hosts.text('GET', path).catch(async (error: unknown) => {
    // A field or a synonym set that is missing is a 404 too.
    if (refusedWith(error, 404)) await requireCollection(hosts, name);
    throw error;
  });
  const reply = parseExact(text);
  return {
    total: Number(textAt(reply, 'found')),
    totalIsLowerBound: textAt(reply, 'search_cutoff') === 'true',
    tookMs: Number(textAt(reply, 'search_time_ms')),
    hits: listAt(reply, 'hits').map((hit) => ({
      id: textAt(hit, 'document', 'id'),
      body: printExact(at(hit, 'document')),
      matches: matchesOf(markedIn(at(hit, 'highlight'), [])),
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

/** `highlight` is shaped like the document, with an object in the place of each value that was looked at. */
function markedIn(value: ExactJson, names: string[]): [field: string, words: string[]][] {
  if (Array.isArray(value)) return value.flatMap((item) => markedIn(item, names));
  if (!(value instanceof Map)) return [];
  if (value.has('matched_tokens')) return [[names.join('.'), listAt(value, 'matched_tokens').flat().map(String)]];
  return [...value].flatMap(([name, inner]) => markedIn(inner, [...names, name]));
}

export function snippet(hosts: Hosts, plan: IndexPlan): string {
  const asked = readRequest(plan, { query: '', limit: 0 });
  const nodes = hosts.wires.map(({ address }) => ({ url: address }));
  return `import { Client } from 'typesense';

const client = new Client({ nodes: ${JSON.stringify(nodes)}, apiKey: process.env.TYPESENSE_API_KEY });
const parameters = ${JSON.stringify(standingParameters(plan, asked))};
const stopWords = ${JSON.stringify(asked.tuning.stopWords)};

export async function search(text) {
  const words = text.split(/\\s+/).filter((word) => !stopWords.includes(word.toLowerCase()));
  const q = words.join(' ').trim() || '*';
  const { hits } = await client.collections(${JSON.stringify(plan.name)}).documents().search({ q, ...parameters });
  return hits.map((hit) => hit.document);
}
`;
}

function literal(value: string, type: string): string {
  const isText = type.startsWith('string');
  if (isText ? !/`|\\$/.test(value) : /^[\w.+-]+$/.test(value)) return isText ? `\`${value}\`` : value;
  throw new IndexloomError('invalid_request', `A Typesense filter cannot hold the value ${JSON.stringify(value)}.`, {
    remedy: 'Search for its words instead.',
  });
}
