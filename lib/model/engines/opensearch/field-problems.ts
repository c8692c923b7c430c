import { leavesOf, type Shape } from '@/lib/model/definition/shape';
import type { Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { dottedName } from '../index-shape';
import { missingFeatures } from '../missing-features';
import { pathProblems } from '../path-problems';
import type { Flavour } from './flavour';

const METADATA_FIELDS = new Set([
  '_data_stream_timestamp',
  '_doc_count',
  '_feature',
  '_field_names',
  '_id',
  '_ignored',
  '_index',
  '_nested_path',
  '_routing',
  '_seq_no',
  '_source',
  '_version',
]);

export function fieldProblems(flavour: Flavour, shapes: Shape[]): Problem[] {
  const { label, type, vector } = flavour;
  const tooLong = leavesOf(shapes)
    .filter(
      (leaf) => leaf.type === 'vector' && (leaf.dimensions ?? 0) > vector.maxSize && !leaf.field.options?.[type]?.type,
    )
    .map((leaf) => {
      const message = `${label} takes vectors of up to ${vector.maxSize} numbers, and "${dottedName(leaf)}" has ${leaf.dimensions}.`;
      return errorAt(
        [...leaf.path, 'dimensions'],
        'vector_too_long',
        message,
        'To only store it, map an array of `float`.',
      );
    });
  return [
    ...pathProblems(label, shapes, nameFault),
    ...tooLong,
    ...missingFeatures(label, shapes, [(shape) => storedOnly(flavour, shape)]),
  ];
}

function nameFault(shape: Shape, outer: Shape[]): string | undefined {
  const parts = shape.name.split('.');
  if (shape.names.length === 1 && METADATA_FIELDS.has(parts[0]!)) return 'that name is its own';
  if (parts.some((part) => part.trim() === '')) return 'a name cannot be blank before, between or after dots';
  const clash = outer.find(({ node }) => node === 'leaf');
  return clash && `a dot means nesting, and "${dottedName(clash)}" is not an object`;
}

function storedOnly({ type }: Flavour, shape: Shape): string | false {
  if (shape.node !== 'leaf' || shape.field.options?.[type]) return false;
  const flagged = Boolean(shape.searchable || shape.filterable || shape.sortable);
  return flagged && (shape.type === 'json' || shape.type === 'binary') && 'stores, but cannot search, filter or sort,';
}
