import type { Problem } from '@/lib/model/errors';
import type { Shape } from '@/lib/model/shape';
import { allShapes, dottedName } from '../index-shape';
import { missingFeatures } from '../missing-features';
import { errorAt } from '@/lib/model/problem';

const METADATA_FIELDS = new Set([
  '_data_stream_timestamp',
  '_doc_count',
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
  const all = allShapes(shapes);
  const leafNames = new Set(all.filter((shape) => shape.node === 'leaf').map(dottedName));
  const illegal = all.flatMap((shape) => {
    const fault = nameFault(shape, leafNames);
    if (!fault) return [];
    const message = `OpenSearch cannot have a field named "${dottedName(shape)}": ${fault}.`;
    return [errorAt([...shape.path, 'name'], 'illegal_field_name', message, 'Rename the field.')];
  });
  return [...illegal, ...missingFeatures('OpenSearch', shapes, [storedOnly])];
}

function nameFault(shape: Shape, leafNames: Set<string>): string | undefined {
  if (METADATA_FIELDS.has(dottedName(shape))) return 'that name is its own';
  const parts = shape.name.split('.');
  if (parts.some((part) => part.trim() === '')) return 'a name cannot be blank before, between or after dots';
  const outer = parts.slice(1).map((_, end) => [...shape.names.slice(0, -1), ...parts.slice(0, end + 1)].join('.'));
  const clash = outer.find((name) => leafNames.has(name));
  return clash && `a dot means nesting, and "${clash}" is not an object`;
}

function storedOnly(shape: Shape): string | false {
  if (shape.node !== 'leaf' || shape.field.options?.opensearch) return false;
  const flagged = Boolean(shape.searchable || shape.filterable || shape.sortable);
  return flagged && (shape.type === 'json' || shape.type === 'binary') && 'stores, but cannot search, filter or sort,';
}
