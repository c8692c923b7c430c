import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, indexShape, keyedParent, placedLeaves, type PlacedLeaf } from '@/lib/model/engines/index-shape';
import { IndexloomError } from '@/lib/model/errors';
import { shellQuote } from '@/lib/model/format';
import type { SearchRequest } from './writer';

export const FACET_VALUES = 20;

export function leavesOfPlan(plan: IndexPlan): PlacedLeaf[] {
  return placedLeaves(indexShape(plan.entries).shapes);
}

/** The facets that have one name in every document, and values that can be listed. */
export function facetLeaves(plan: IndexPlan): PlacedLeaf[] {
  const unlistable = ['json', 'map', 'vector', 'geo', 'binary'];
  return leavesOfPlan(plan).filter(
    (placed) => placed.leaf.facet && !keyedParent(placed) && !unlistable.includes(placed.leaf.type),
  );
}

/** The request's filters, each with its facet. A hit needs one of the values of each. */
export function chosenFacets(plan: IndexPlan, { filters = {} }: SearchRequest): [PlacedLeaf, string[]][] {
  const facets = facetLeaves(plan);
  return Object.entries(filters)
    .filter(([, values]) => values.length > 0)
    .map(([field, values]) => {
      const facet = facets.find(({ leaf }) => dottedName(leaf) === field);
      if (facet) return [facet, values];
      throw new IndexloomError('invalid_request', `"${field}" is not a facet of the index "${plan.name}".`, {
        remedy: 'Mark the field as a facet, and rebuild the index.',
      });
    });
}

/** `credentials` is given to the shell as it stands, so that it can name a variable. */
export function curlCommand(url: string, credentials: string | undefined, body?: object): string {
  const data = body ? ["-H 'Content-Type: application/json'", `-d ${shellQuote(JSON.stringify(body))}`] : [];
  return [`curl ${shellQuote(url)}`, ...(credentials ? [credentials] : []), ...data].join(' \\\n  ');
}
