import { omit } from 'es-toolkit';
import pluralize from 'pluralize';
import type { Column, Table } from '../catalog';
import type { AggregateField, AggregateKind, Field } from '../definition/field';
import { columnField, columnType, fieldName } from './column-field';
import { looksSecret, plainName } from './column-names';
import { holdsKeys } from './list-relations';
import type { FoundRelation } from './relations';
import { guessFlags, isCategory, isHeadline, namesSharedRow } from './search-flags';
import { sameTable } from './table-names';

/** One value, or a flat list, from a relation's rows, over the column that is most likely meant. */
export function aggregateField(
  kind: AggregateKind,
  found: FoundRelation,
  table: Table,
  { embedded = false } = {},
): Field {
  const { name, relation } = found;
  const column = likelyColumn(kind, table);
  const operand = { ...relation, column: column.name };
  const { array, ...type } = columnType(column);
  const of = fieldName(column.name);
  const one = pluralize.singular(name);
  const flags = {
    ...guessFlags(column.name, type.type, true),
    ...(namesSharedRow(found, column.name) && { facet: true }),
  };
  // An embedded value may repeat within a document, and not every engine sorts by such a one.
  const ranked = { filterable: true, ...(!embedded && { sortable: true }) };
  switch (kind) {
    case 'count':
      return { name: `${one}_count`, kind, ...relation, ...ranked };
    case 'exists':
      return { name: `has_${name}`, kind, ...relation, filterable: true };
    case 'sum':
    case 'avg':
      return { name: `${kind}_${of}`, kind, ...operand, ...ranked };
    case 'min':
    case 'max':
      return { name: `${kind}_${of}`, kind, ...operand, ...type, ...ranked } as Field;
    case 'ids':
      return { name: `${one}_ids`, kind, ...relation, ...type, filterable: true };
    case 'values':
      // Two levels of a tree may have one name.
      if (relation.repeat) return { name, kind, ...operand, ...type, ...flags };
      return { name: `${one}_${pluralize(of)}`, kind, ...operand, ...type, distinct: true, ...flags };
    case 'value':
      return { name: `${one}_${of}`, kind, ...operand, ...type, ...flags };
  }
}

/** The same over the rows of the group that it will stand in. */
export function groupAggregate(kind: AggregateKind, table: Table): Field {
  const found: FoundRelation = { name: 'rows', kind: 'has_many', relation: { table: table.table, match: {} } };
  const field = aggregateField(kind, found, table, { embedded: true }) as AggregateField;
  return omit({ ...field, name: field.name.replace(/^row_/, '') }, ['table', 'match']) as Field;
}

/** A relation's rows in groups, by the column that is most likely meant, each with its count and its likeliest total. */
export function groupedRelation({ name, kind, relation }: FoundRelation, table: Table): Field {
  const joined = Object.values(relation.match);
  const pointers = table.foreignKeys.flatMap(({ from }) => (sameTable(from, table) ? from.columns : []));
  const open = table.columns.filter(
    (column) => !joined.includes(column.name) && !holdsKeys(column) && !looksSecret(column),
  );
  const column =
    open.find((each) => pointers.includes(each.name)) ??
    open.find((each) => isCategory(each.name) || each.type.enumLabels) ??
    open.find((each) => !table.primaryKey.includes(each.name)) ??
    table.columns[0]!;
  const measure = likelyColumn('sum', table);
  const adds = measure.type.category === 'N' && measure !== column && !table.primaryKey.includes(measure.name);
  return {
    name: `${name}_by_${plainName(column.name).replace(/_id$/, '')}`,
    kind,
    ...relation,
    groupBy: [column.name],
    fields: [
      columnField(column, { embedded: true }),
      groupAggregate('count', table),
      ...(adds ? [groupAggregate('sum', table)] : []),
    ],
  } as Field;
}

export function likelyColumn(kind: string, table: Table): Column {
  const keys = new Set([
    ...table.primaryKey,
    ...table.foreignKeys.flatMap(({ from }) => (sameTable(from, table) ? from.columns : [])),
  ]);
  const plain = table.columns.filter((column) => !keys.has(column.name) && !column.type.array && !looksSecret(column));
  const inCategory = (category: string): Column[] => plain.filter((column) => column.type.category === category);
  const primary = table.columns.filter((column) => column.name === table.primaryKey[0]);
  const measures = [...inCategory('N'), ...(kind === 'min' || kind === 'max' ? inCategory('D') : [])];
  const labels = [...plain.filter((column) => isHeadline(column.name)), ...inCategory('S'), ...plain];
  const wanted = kind === 'ids' ? [] : ['sum', 'avg', 'min', 'max'].includes(kind) ? measures : labels;
  return [...wanted, ...primary, ...table.columns][0] as Column;
}
