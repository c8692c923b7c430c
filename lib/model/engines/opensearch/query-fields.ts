import { holdsText, searchedLeaves, type PlacedLeaf } from '../index-shape';

/** How a query names a leaf: keys that come from data are wildcards. */
function queryName({ leaf, parents }: PlacedLeaf): string {
  const above = parents.map((parent) => `${parent.name}.${parent.cardinality === 'keyed' ? '*.' : ''}`);
  return `${above.join('')}${leaf.name}${leaf.type === 'map' ? '.*' : ''}`;
}

export function isNested({ parents }: PlacedLeaf): boolean {
  return parents.some((parent) => parent.nested);
}

/** The name to search a leaf by, with its boost. */
export function searchName(placed: PlacedLeaf): string {
  const { type, searchable, weight } = placed.leaf;
  const subfield = searchable && (type === 'keyword' || type === 'enum') ? '.text' : '';
  return `${queryName(placed)}${subfield}${weight === undefined ? '' : `^${weight}`}`;
}

/** For `index.query.default_field`. A number is left out, since a word searched in it fails the whole query. */
export function defaultFields(leaves: PlacedLeaf[]): string[] | undefined {
  const names = searchedLeaves(leaves)
    ?.filter((placed) => holdsText(placed.leaf) && !isNested(placed))
    .map(searchName);
  return names?.length ? names : undefined;
}
