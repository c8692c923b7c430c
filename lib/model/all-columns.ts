import type { Column } from './catalog';
import { columnOf, isColumnField, type Field } from './field';
import type { IndexEntry } from './pipeline';
import { isPoint, suggestType } from './suggest-type';

/** The written fields keep their positions, so that the paths of problems hold for the entry as it was written. */
export function withAllColumns(
  { allColumns, exclude = [], fields = [] }: IndexEntry,
  readable: Column[] = [],
): Field[] {
  if (!allColumns) return fields;
  const taken = new Set([...exclude, ...fields.map(({ name }) => name), ...fields.flatMap(mappedColumns)]);
  const added = readable
    .filter(({ name }) => !taken.has(name))
    .map(({ name, type }): Field => {
      // A PostGIS column that may hold other shapes is mirrored as its text.
      const point = isPoint(type) && /point/i.test(type.display);
      return point ? { name, kind: 'geo', column: name } : { name, ...suggestType({ type }) };
    });
  return [...fields, ...added];
}

function mappedColumns(field: Field): string[] {
  if (isColumnField(field)) return [columnOf(field)];
  if (field.kind === 'geo') return [field.column, field.lat, field.lon].filter((column) => column !== undefined);
  return field.kind === 'object' ? field.fields.flatMap(mappedColumns) : [];
}
