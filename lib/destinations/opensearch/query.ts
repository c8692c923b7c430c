// The query that makes OpenSearch find what the other engines do. Either the text matches as it stands, with its
// synonyms and stems; or each word is found in some field, with a typo or, for the last word, as a prefix.
import { groupBy, sortBy } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, holdsText, searchedLeaves, type PlacedLeaf } from '@/lib/model/engines/index-shape';
import { searchName } from '@/lib/model/engines/opensearch/query-fields';
import type { Tuning } from '@/lib/model/engines/search-settings';
import { MARKS, readRequest, type Asked } from '../search-parts';
import type { Client } from './client';

/** As in Meilisearch: one typo from five letters, two from nine, and the first ten words. */
const FUZZINESS = 'AUTO:5,9';
const MAX_WORDS = 10;
/** With these, a query stays under OpenSearch's 1,024 clauses for all but the oddest words. */
const MAX_LOOSE_FIELDS = 20;
const MAX_EXPANSIONS = 10;

type Clause = (query: string) => JsonObject;

function clausesOf(
  leaves: PlacedLeaf[],
  { typos = true, synonyms }: Tuning,
): Record<'whole' | 'word' | 'prefix', Clause> {
  const flagged = searchedLeaves(leaves);
  const texts = (flagged ?? leaves).filter(({ leaf }) => holdsText(leaf));
  // Prose first, since the rest is mostly matched whole.
  const loose = (flagged ? texts : sortBy(texts, [({ leaf }) => Number(leaf.type !== 'text')])).slice(
    0,
    MAX_LOOSE_FIELDS,
  );
  /** Fields under a `nested` relation are reached only by a query of their own. */
  function across(searched: PlacedLeaf[], clause: (fields: string[]) => JsonObject, everyField = false): JsonObject[] {
    const groups = groupBy(searched, (leaf) => `/${nestedPath(leaf)}`);
    return Object.entries(everyField ? { '/': [], ...groups } : groups).map(([key, group]) =>
      inside(key.slice(1), clause(key === '/' && everyField ? ['*'] : group.map(searchName))),
    );
  }
  const anyOf = (queries: JsonObject[]): JsonObject =>
    queries.length > 1 ? { dis_max: { queries } } : (queries[0] ?? { match_none: {} });
  const match = (query: string, options: JsonObject): JsonObject[] =>
    across(loose, (fields) => ({ multi_match: { query, fields, operator: 'and', lenient: true, ...options } }));
  const exact = { default_operator: 'and', lenient: true, flags: 'WHITESPACE|PHRASE|PREFIX' };
  const hasPhrases = synonyms.flat().some((word) => word.includes(' '));
  return {
    whole: (query) =>
      anyOf([
        ...across(flagged ?? texts, (fields) => ({ simple_query_string: { query, fields, ...exact } }), !flagged),
        // The query above takes one word at a time, so it sees no synonym of several.
        ...(hasPhrases ? match(query, { type: 'cross_fields' }) : []),
      ]),
    // A stop word leaves nothing to look for, and must not fail the search.
    word: (query) =>
      anyOf(
        match(query, {
          zero_terms_query: 'all',
          ...(typos && { fuzziness: FUZZINESS, max_expansions: MAX_EXPANSIONS }),
        }),
      ),
    prefix: (query) => anyOf(match(query, { type: 'bool_prefix' })),
  };
}

/** `snippet` below does the same in the user's own code. */
export function textQuery({ leaves, tuning }: Pick<Asked, 'leaves' | 'tuning'>, text: string): JsonObject {
  const { whole, word, prefix } = clausesOf(leaves, tuning);
  const words = text.split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
  if (words.length === 0) return { match_all: {} };
  if (text.includes('"')) return whole(text);
  const must = words.map((each, at) =>
    at < words.length - 1 ? word(each) : { bool: { should: [word(each), prefix(each)] } },
  );
  return { bool: { should: [whole(text), { bool: { must } }] } };
}

export function orderOf({ leaves, tuning, sort }: Pick<Asked, 'leaves' | 'tuning' | 'sort'>): Json[] | undefined {
  const by = (placed: PlacedLeaf, order: string): Json => ({
    [placed.leaf.variants?.some(Boolean) ? `${dottedName(placed.leaf)}.sort` : exactName(placed)]: { order },
  });
  const ties = tuning.rankBy.flatMap(({ field, direction }) =>
    leaves.filter(({ leaf }) => dottedName(leaf) === field).map((placed) => by(placed, direction)),
  );
  return sort || ties.length > 0 ? [...(sort ? [by(...sort)] : []), '_score', ...ties] : undefined;
}

export function nestedPath({ parents }: PlacedLeaf): string {
  const nested = parents.findLast((parent) => parent.nested && parent.cardinality === 'many');
  return nested ? dottedName(nested) : '';
}

export function inside(path: string, query: JsonObject): JsonObject {
  return path ? { nested: { path, query, ignore_unmapped: true } } : query;
}

export function exactName({ leaf }: PlacedLeaf): string {
  return `${dottedName(leaf)}${leaf.type === 'text' || leaf.type === 'identifier' ? '.keyword' : ''}`;
}

export function snippet(client: Client, plan: IndexPlan): string {
  const asked = readRequest(plan, { query: '', limit: 0 });
  const functions = Object.entries(clausesOf(asked.leaves, asked.tuning)).map(([name, clause]) => {
    const json = JSON.stringify(clause(MARKS.start)).replaceAll(`"query":"${MARKS.start}"`, 'query');
    return `const ${name} = (query) => (${json});`;
  });
  const sort = orderOf(asked);
  return `${client.setup}

${functions.join('\n')}

function queryFor(text) {
  const words = text.split(/\\s+/).filter(Boolean).slice(0, ${MAX_WORDS});
  if (words.length === 0) return { match_all: {} };
  if (text.includes('"')) return whole(text);
  const must = words.map((each, at) =>
    at < words.length - 1 ? word(each) : { bool: { should: [word(each), prefix(each)] } },
  );
  return { bool: { should: [whole(text), { bool: { must } }] } };
}

export async function search(text) {
  const body = { query: queryFor(text)${sort ? `, sort: ${JSON.stringify(sort)}` : ''} };
  const hits = ${client.hits(plan.name)};
  return hits.map((hit) => hit._source);
}
`;
}
