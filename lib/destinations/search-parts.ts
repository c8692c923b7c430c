import { union, uniq } from 'es-toolkit';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, leavesOfIndex, type PlacedLeaf } from '@/lib/model/engines/index-shape';
import { canFilter, canOrder, isNumber, tuningOf, type Sort, type Tuning } from '@/lib/model/engines/search-settings';
import { IndexloomError } from '@/lib/model/errors';
import { shellQuote } from '@/lib/model/format';
import type { Hit, SearchRequest } from './writer';

export const FACET_VALUES = 20;

/** What an engine is asked to put around each matched word. No text has these, since they are not characters. */
export const MARKS = { start: '\uFDD0', end: '\uFDD1' };

export function markedWords(texts: string[]): string[] {
  const pattern = new RegExp(`${MARKS.start}([^${MARKS.end}]+)`, 'g');
  return uniq(texts.flatMap((text) => [...text.matchAll(pattern)].map(([, word]) => word!)));
}

/** One item for each field that has any words. */
export function matchesOf(found: [field: string, words: string[]][]): Hit['matches'] {
  const byField = new Map<string, string[]>();
  for (const [field, words] of found) if (words.length > 0) byField.set(field, union(byField.get(field) ?? [], words));
  return [...byField].map(([field, words]) => ({ field, words }));
}

/** A request with its fields looked up in the plan. It throws for one that the index cannot use in that way. */
export interface Asked {
  leaves: PlacedLeaf[];
  facets: PlacedLeaf[];
  filters: [PlacedLeaf, string[]][];
  ranges: [PlacedLeaf, { min?: number; max?: number }][];
  sort?: [PlacedLeaf, Sort['direction']];
  tuning: Tuning;
}

export function readRequest(plan: IndexPlan, { filters = {}, ranges = [], sort, detailed }: SearchRequest): Asked {
  const leaves = leavesOfIndex(plan);
  function find(field: string, fits: (placed: PlacedLeaf) => unknown, kind: string, flag: string): PlacedLeaf {
    const found = leaves.find((placed) => dottedName(placed.leaf) === field && fits(placed));
    if (found) return found;
    throw new IndexloomError('invalid_request', `"${field}" is not ${kind} of the index "${plan.name}".`, {
      remedy: `Flag the field as \`${flag}\`, and release that version.`,
    });
  }
  return {
    leaves,
    facets: detailed ? leaves.filter((placed) => placed.leaf.facet && canFilter(placed)) : [],
    filters: Object.entries(filters)
      .filter(([, values]) => values.length > 0)
      .map(([field, values]) => [find(field, canFilter, 'a facet or a filter', 'filterable'), values]),
    ranges: ranges
      .filter(({ min, max }) => (min ?? max) !== undefined)
      .map(({ field, ...ends }) => [find(field, hasRange, 'a filterable number', 'filterable'), ends]),
    sort: sort && [find(sort.field, canSort, 'a sortable field', 'sortable'), sort.direction],
    tuning: tuningOf(plan.entries),
  };
}

export function hasRange(placed: PlacedLeaf): boolean {
  return canFilter(placed) && isNumber(placed);
}

export function canSort(placed: PlacedLeaf): boolean {
  return Boolean(placed.leaf.sortable) && canOrder(placed);
}

/** `credentials` is given to the shell as it stands, so that it can name a variable. */
export function curlCommand(url: string, credentials: string | undefined, body?: object): string {
  const data = body ? ["-H 'Content-Type: application/json'", `-d ${shellQuote(JSON.stringify(body))}`] : [];
  return [`curl ${shellQuote(url)}`, ...(credentials ? [credentials] : []), ...data].join(' \\\n  ');
}
