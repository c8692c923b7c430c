import type { Column } from '../catalog';
import { looksSecret } from '../suggestions/column-names';
import { isPoint, suggestType } from '../suggestions/suggest-type';
import { columnOf, isColumnField, type Field } from './field';
import type { IndexEntry } from './pipeline';
import { ROUTING_FIELD } from './routing';

/** The written fields keep their positions, so that the paths of problems hold for the entry as it was written. */
export function withAllColumns(entry: IndexEntry, readable: Column[] = []): Field[] {
  const { fields = [] } = entry;
  const added = unclaimed(entry, readable)
    .filter((column) => !looksSecret(column))
    .map(({ name, type }): Field => {
      // A PostGIS column that may hold other shapes is mirrored as its text.
      const point = isPoint(type) && /point/i.test(type.display);
      return point ? { name, kind: 'geo', column: name } : { name, ...suggestType({ type }) };
    });
  return [...fields, ...added];
}

/** The columns that `allColumns` passes over only because they look secret. */
export function secretsLeftOut(entry: IndexEntry, readable: Column[] = []): string[] {
  return unclaimed(entry, readable)
    .filter(looksSecret)
    .map(({ name }) => name);
}

function unclaimed({ allColumns, exclude = [], fields = [] }: IndexEntry, columns: Column[]): Column[] {
  if (!allColumns) return [];
  const taken = new Set([...exclude, ...fields.map(({ name }) => name), ...fields.flatMap(mappedColumns)]);
  return columns.filter(({ name, inner }) => !inner && !taken.has(name));
}

function mappedColumns(field: Field): string[] {
  // The routing field is not stored, so its column is still to be mirrored.
  if (isColumnField(field)) return field.name === ROUTING_FIELD ? [] : [columnOf(field)];
  if (field.kind === 'geo') return [field.column, field.lat, field.lon].filter((column) => column !== undefined);
  return field.kind === 'object' ? field.fields.flatMap(mappedColumns) : [];
}
