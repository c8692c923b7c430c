import { storedShapes } from '../definition/routing';
import type { LeafShape, ObjectShape, Shape } from '../definition/shape';
import type { Problem } from '../errors';
import { errorAt } from '../problem';
import type { MappedEntry } from './definition';

export function dottedName(shape: Shape): string {
  return shape.names.join('.');
}

/** The shape of an index's documents: its entries' shapes, merged. Paths start at the entry's position. */
export function indexShape(entries: MappedEntry[]): { shapes: Shape[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const [first = [], ...others] = entries.map((entry, position) => storedShapes(entry, [position]));
  return { shapes: others.reduce((merged, next) => mergeShapes(merged, next, problems), first), problems };
}

function mergeShapes(earlier: Shape[], later: Shape[], problems: Problem[]): Shape[] {
  const unmatched = new Map(later.map((shape) => [shape.name, shape]));
  const merged = earlier.map((shape): Shape => {
    const other = unmatched.get(shape.name);
    unmatched.delete(shape.name);
    if (!other) return { ...shape, neverNull: false };
    const neverNull = shape.neverNull && other.neverNull;
    if (describe(shape) !== describe(other)) {
      const message = `"${dottedName(shape)}" is ${describe(other)} here, but ${describe(shape)} in another entry of the same index.`;
      problems.push(errorAt(other.path, 'type_conflict', message, 'Give both the same type, or rename one.'));
    } else if (shape.node === 'object' && other.node === 'object') {
      return { ...shape, neverNull, children: mergeShapes(shape.children, other.children, problems) };
    } else if (shape.node === 'leaf' && other.node === 'leaf') {
      return { ...mergeFlags(shape, other), neverNull };
    }
    return shape;
  });
  return [...merged, ...[...unmatched.values()].map((shape) => ({ ...shape, neverNull: false }))];
}

function mergeFlags(leaf: LeafShape, other: LeafShape): LeafShape {
  const options = { ...other.field.options, ...leaf.field.options };
  return {
    ...leaf,
    field: { ...leaf.field, options },
    searchable: leaf.searchable || (other.searchable ?? leaf.searchable),
    filterable: leaf.filterable || other.filterable,
    sortable: leaf.sortable || other.sortable,
    facet: leaf.facet || other.facet,
    weight: leaf.weight ?? other.weight,
    variants: leaf.variants ? [...new Set([...leaf.variants, ...(other.variants ?? [])])] : other.variants,
  };
}

function describe(shape: Shape): string {
  if (shape.node === 'object') {
    const kinds = { one: 'an object', many: 'a list of objects', keyed: 'a keyed object' };
    return `${kinds[shape.cardinality]}${shape.nested ? ' (nested)' : ''}`;
  }
  const details = [shape.values, shape.dimensions, shape.format].filter((detail) => detail !== undefined);
  return `${shape.array ? 'a list of ' : ''}${shape.type}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

export interface PlacedLeaf {
  leaf: LeafShape;
  /** From the root down. */
  parents: ObjectShape[];
}

export function placedLeaves(shapes: Shape[], parents: ObjectShape[] = []): PlacedLeaf[] {
  return shapes.flatMap((shape) =>
    shape.node === 'leaf' ? [{ leaf: shape, parents }] : placedLeaves(shape.children, [...parents, shape]),
  );
}

/** Objects and leaves, each parent before its children. */
export function allShapes(shapes: Shape[]): Shape[] {
  return shapes.flatMap((shape) => (shape.node === 'leaf' ? [shape] : [shape, ...allShapes(shape.children)]));
}

/** The outermost parent whose keys come from data: nothing below it has a fixed name. */
export function keyedParent({ parents }: PlacedLeaf): ObjectShape | undefined {
  return parents.find((parent) => parent.cardinality === 'keyed');
}

/** The leaves to search, best first; undefined when no flag narrows or orders them. */
export function searchedLeaves(leaves: PlacedLeaf[]): PlacedLeaf[] | undefined {
  if (leaves.every(({ leaf }) => leaf.searchable === undefined && leaf.weight === undefined)) return undefined;
  const flagged = leaves.filter(({ leaf }) => leaf.searchable);
  const searched = flagged.length > 0 ? flagged : leaves.filter(({ leaf }) => leaf.searchable !== false);
  return searched.toSorted((a, b) => (b.leaf.weight ?? 1) - (a.leaf.weight ?? 1));
}

export function holdsText({ type, values }: LeafShape): boolean {
  return ['text', 'identifier', 'keyword', 'enum', 'uuid'].includes(type === 'map' ? (values ?? 'keyword') : type);
}

export function leavesOfIndex({ entries }: { entries: MappedEntry[] }): PlacedLeaf[] {
  return placedLeaves(indexShape(entries).shapes);
}

/** Whether JSON text is the dotted name of this field, or of one inside it. */
export function namesField(json: string, field: string[]): boolean {
  const quoted = JSON.stringify(field.join('.'));
  return json === quoted || json.startsWith(`${quoted.slice(0, -1)}.`);
}
