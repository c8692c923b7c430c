import type { Shape } from '@/lib/model/definition/shape';
import type { Problem } from '@/lib/model/errors';
import { dottedName } from '../index-shape';
import { missingFeatures } from '../missing-features';
import { pathProblems } from '../path-problems';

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

export function fieldProblems(shapes: Shape[]): Problem[] {
  return [...pathProblems('OpenSearch', shapes, nameFault), ...missingFeatures('OpenSearch', shapes, [storedOnly])];
}

function nameFault(shape: Shape, outer: Shape[]): string | undefined {
  const parts = shape.name.split('.');
  if (shape.names.length === 1 && METADATA_FIELDS.has(parts[0]!)) return 'that name is its own';
  if (parts.some((part) => part.trim() === '')) return 'a name cannot be blank before, between or after dots';
  const clash = outer.find(({ node }) => node === 'leaf');
  return clash && `a dot means nesting, and "${dottedName(clash)}" is not an object`;
}

function storedOnly(shape: Shape): string | false {
  if (shape.node !== 'leaf' || shape.field.options?.opensearch) return false;
  const flagged = Boolean(shape.searchable || shape.filterable || shape.sortable);
  return flagged && (shape.type === 'json' || shape.type === 'binary') && 'stores, but cannot search, filter or sort,';
}
