import { union, uniq, without } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { LeafShape, Shape } from '@/lib/model/definition/shape';
import { dottedName, keyedParent, placedLeaves, searchedLeaves, type PlacedLeaf } from '../index-shape';
import { defined } from '../merge-json';
import type { Tuning } from '../search-settings';

export const GEO_ATTRIBUTE = '_geo';

/** Meilisearch has no mapping for a field, so these are all that a field's options can override. */
export const FIELD_OPTIONS = ['searchable', 'filterable', 'sortable'] as const;

export function firstPoint(shapes: Shape[]): Shape | undefined {
  return shapes.find((shape) => shape.node === 'leaf' && shape.type === 'geo');
}

/** Only the lists that some flag fills: the others stay Meilisearch's defaults, or what people set there. */
export function flagSettings(shapes: Shape[], points: Set<string>): JsonObject {
  const leaves = placedLeaves(shapes).map((placed) => ({ ...placed, leaf: withOptions(placed.leaf) }));
  const list = (chosen: PlacedLeaf[] = []): string[] | undefined => {
    const names = chosen.map((placed) => {
      const name = dottedName(keyedParent(placed) ?? placed.leaf);
      return points.has(name) ? GEO_ATTRIBUTE : name;
    });
    return names.length > 0 ? uniq(names) : undefined;
  };
  return defined({
    searchableAttributes: list(searchedLeaves(leaves)?.filter(({ leaf }) => leaf.type !== 'geo')),
    filterableAttributes: list(leaves.filter(({ leaf }) => leaf.filterable)),
    sortableAttributes: list(leaves.filter(({ leaf }) => leaf.sortable)),
  });
}

function withOptions(leaf: LeafShape): LeafShape {
  const options = leaf.field.options?.meilisearch ?? {};
  const flags = FIELD_OPTIONS.filter((flag) => typeof options[flag] === 'boolean').map((flag) => [flag, options[flag]]);
  return { ...leaf, ...Object.fromEntries(flags) };
}

const RELEVANCE_RULES = ['words', 'typo', 'proximity', 'attribute', 'sort', 'exactness'];

/** Likewise only what `search` sets. */
export function searchSettings({ synonyms, stopWords, typos, rankBy }: Tuning): JsonObject {
  const finds = new Map<string, string[]>();
  for (const group of synonyms) {
    for (const word of group) finds.set(word, union(finds.get(word) ?? [], without(group, word)));
  }
  const ties = rankBy.map(({ field, direction }) => `${field}:${direction}`);
  return defined({
    synonyms: finds.size > 0 ? Object.fromEntries(finds) : undefined,
    stopWords: stopWords.length > 0 ? stopWords : undefined,
    typoTolerance: typos === undefined ? undefined : { enabled: typos },
    rankingRules: ties.length > 0 ? [...RELEVANCE_RULES, ...ties] : undefined,
  });
}
