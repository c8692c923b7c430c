import type { ColumnType } from '@/lib/model/catalog';
import { IndexloomError } from '@/lib/model/errors';
import type { SourceColumn, SourceTable } from '../catalog/describe-tables';
import { quoteName, tableLabel } from '../quote';

/** A typed piece of SQL that needs no parentheses around it, and is cheap enough to be written more than once. */
export interface Operand {
  sql: string;
  type: ColumnType;
  collation?: string;
}

/** The types that the compiler treats alike. */
export type Family =
  'boolean' | 'integer' | 'numeric' | 'float' | 'money' | 'date' | 'timestamp' | 'bytes' | 'json' | 'text' | 'other';

const FAMILIES = new Map<string, Family>([
  ['bool', 'boolean'],
  ['int2', 'integer'],
  ['int4', 'integer'],
  ['int8', 'integer'],
  ['oid', 'integer'],
  ['numeric', 'numeric'],
  ['float4', 'float'],
  ['float8', 'float'],
  ['money', 'money'],
  ['date', 'date'],
  ['timestamp', 'timestamp'],
  ['timestamptz', 'timestamp'],
  ['bytea', 'bytes'],
  ['json', 'json'],
  ['jsonb', 'json'],
]);

const CATEGORIES = { text: 'S', bool: 'B', numeric: 'N', float8: 'N', timestamptz: 'D', json: 'U', jsonb: 'U' };

export function familyOf({ base, category, array }: ColumnType): Family {
  if (array) return 'other';
  return FAMILIES.get(base) ?? (category === 'S' || category === 'E' ? 'text' : 'other');
}

export function typed(sql: string, base: keyof typeof CATEGORIES): Operand {
  return { sql, type: { display: base, cast: base, base, category: CATEGORIES[base], array: false } };
}

export function elementOf({ type, collation }: Operand, sql: string): Operand {
  return { sql, collation, type: { ...type, cast: type.cast.replace(/\[\]$/, ''), array: false } };
}

/** A subquery of an array's items and their positions. In a FROM list, unnest would spread a composite over columns. */
export function numberedItems(array: string): string {
  return `(select *, row_number() over () from (select unnest(${array})) _each)`;
}

export function findColumn(table: SourceTable, name: string): SourceColumn {
  const column = table.columns.find((candidate) => candidate.name === name);
  if (!column) throw new IndexloomError('column_missing', `${tableLabel(table)} has no column "${name}".`);
  return column;
}

/** A column as it is written where its table is read under its own name. */
export function columnOperand(table: SourceTable, name: string): Operand {
  const { type, collation } = findColumn(table, name);
  const sql = `${quoteName(table.table)}.${quoteName(name)}`;
  return { sql: type.domain ? `${sql}::${type.cast}` : sql, type, collation };
}
