import pluralize from 'pluralize';
import type { Column, Table } from '../catalog';
import type { Field } from '../definition/field';
import { columnType, fieldName } from './column-field';
import { looksSecret } from './column-names';
import type { FoundRelation } from './relations';
import { guessFlags, isHeadline, namesSharedRow } from './search-flags';

export const AGGREGATE_KINDS = ['count', 'exists', 'sum', 'avg', 'min', 'max', 'ids', 'values', 'value'] as const;
export type AggregateKind = (typeof AGGREGATE_KINDS)[number];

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
    ...(namesSharedRow(found.kind, column.name) && { facet: true }),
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
      return { name: `${one}_${pluralize(of)}`, kind, ...operand, ...type, distinct: true, ...flags };
    case 'value':
      return { name: `${one}_${of}`, kind, ...operand, ...type, ...flags };
  }
}

export function likelyColumn(kind: string, table: Table): Column {
  const keys = new Set([
    ...table.primaryKey,
    ...table.foreignKeys.flatMap(({ from }) => (from.table === table.table ? from.columns : [])),
  ]);
  const plain = table.columns.filter((column) => !keys.has(column.name) && !column.type.array && !looksSecret(column));
  const inCategory = (category: string): Column[] => plain.filter((column) => column.type.category === category);
  const primary = table.columns.filter((column) => column.name === table.primaryKey[0]);
  const measures = [...inCategory('N'), ...(kind === 'min' || kind === 'max' ? inCategory('D') : [])];
  const labels = [...plain.filter((column) => isHeadline(column.name)), ...inCategory('S'), ...plain];
  const wanted = kind === 'ids' ? [] : ['sum', 'avg', 'min', 'max'].includes(kind) ? measures : labels;
  return [...wanted, ...primary, ...table.columns][0] as Column;
}
