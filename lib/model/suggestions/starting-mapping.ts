import type { Column, Table } from '../catalog';
import type { Field } from '../definition/field';
import type { IndexEntry } from '../definition/pipeline';
import { withUnusedNames } from '../edits/fields';
import { columnField, fieldName } from './column-field';
import { looksSecret, softDeleteColumn } from './column-names';
import { isShared, type FoundRelation } from './relations';
import { namesSharedRow } from './search-flags';
import { shortName, tableKeys } from './table-names';

/** A mapping that loads as it stands: every column worth indexing, with types and search flags guessed. */
export function startingEntry(table: Table): IndexEntry {
  return { ...rootOf(table), fields: startingFields(table, { embedded: false }) };
}

/** The table as it is, now and when it gains columns, but for what looks secret. */
export function mirrorEntry(table: Table): IndexEntry {
  const exclude = table.columns.filter(looksSecret).map((column) => column.name);
  return { ...rootOf(table), allColumns: true, ...(exclude.length > 0 && { exclude }) };
}

/** A relation embedded with the columns of its table, but for those that only point back. */
export function embeddedRelation(found: FoundRelation, table: Table): Field {
  const { name, kind, relation } = found;
  const pointers = isShared(found) ? [] : Object.values(relation.match);
  const fields = startingFields(table, { embedded: true, without: pointers }).map((field) =>
    namesSharedRow(found, field.name) ? { ...field, facet: true } : field,
  );
  return { name, kind, ...relation, fields } as Field;
}

export function startingFields(
  table: Table,
  { embedded, without = [] }: { embedded: boolean; without?: string[] },
): Field[] {
  const unwanted = new Set([...without, softDeleteColumn(table)?.name]);
  const columns = table.columns.filter((column) => !unwanted.has(column.name) && isWorthIndexing(column));
  return withUnusedNames(columns.map((column) => objectField(table, column) ?? columnField(column, { embedded })));
}

/** An object of an index, with a field for each attribute in it, so that they stay searchable. */
function objectField(table: Table, { name, type }: Column): Field | undefined {
  const own = table.columns.filter(
    (column) => column.inner && column.name.startsWith(`${name}.`) && !column.name.includes('.', name.length + 1),
  );
  if (type.display !== 'object' || own.length === 0) return undefined;
  const fields = own
    .filter((column) => !looksSecret(column))
    .map((column) => {
      const last = column.name.slice(name.length + 1);
      const field = objectField(table, column) ?? {
        ...columnField({ ...column, name: last }, { embedded: true }),
        column: column.name,
      };
      return { ...field, name: fieldName(last) } as Field;
    });
  return { name: fieldName(name), kind: 'object', fields };
}

function isWorthIndexing(column: Column): boolean {
  return !column.inner && !looksSecret(column) && !['bytea', 'tsvector'].includes(column.type.base);
}

function rootOf(table: Table): IndexEntry {
  return {
    name: shortName(table),
    ...tableKeys(table),
    ...(table.primaryKey.length === 0 && { key: likelyKey(table) }),
  };
}

/** A view has no constraints, so there a column called `id` is taken at its word. With nothing, rows are appended. */
function likelyKey({ columns, indexes, kind }: Table): string[] {
  const present = new Set(columns.filter((column) => !column.nullable || kind !== 'table').map(({ name }) => name));
  const unique = indexes.find((index) => index.unique && index.columns.every((name) => present.has(name)));
  return unique?.columns ?? [...present].filter((name) => kind !== 'table' && name.toLowerCase() === 'id');
}
