import { omit, pick, pickBy } from 'es-toolkit';
import {
  AGGREGATE_KINDS,
  columnOf,
  fieldKindsSchema,
  isAggregate,
  isColumnField,
  isParent,
  isRelation,
  KEY_TYPES,
  kindOf,
  type Field,
  type FieldKind,
  type FieldType,
  type ValueType,
} from '../definition/field';
import { fieldName } from '../suggestions/column-field';
import type { SuggestedType } from '../suggestions/suggest-type';
import { valueAt } from './at-path';

const KEYS = new Map<unknown, string[]>(
  fieldKindsSchema.options.map(({ shape }) => [
    'unwrap' in shape.kind ? shape.kind.unwrap().value : shape.kind.value,
    Object.keys(shape),
  ]),
);

/** The keys that the format allows on a kind of field. */
export function keysOf(kind: FieldKind): string[] {
  return KEYS.get(kind) ?? [];
}

/** The kinds that a field can turn into without a new join. */
export function kindsFor(field: Field): FieldKind[] {
  if (isAggregate(field) && !isRelation(field)) return [...AGGREGATE_KINDS];
  if (!isRelation(field)) return field.kind === 'object' ? ['object'] : ['column', 'sql', 'constant', 'geo'];
  const embedded: FieldKind[] = ['belongs_to', 'has_one', 'has_many'];
  if (field.through) embedded.push('many_to_many');
  return [...embedded, ...AGGREGATE_KINDS];
}

/** What a new kind starts from where the old one gives it nothing: a column of the table it reads, and its fields. */
export interface KindStart {
  column: string;
  type: FieldType;
  fields: Field[];
  /** The names of that table's columns, where they are known. */
  columns?: string[];
  /** The field as it was when it last had the new kind. */
  earlier?: Field;
}

export function quotedColumn(column: string): string {
  return `"${column.replaceAll('"', '""')}"`;
}

/** The column that an expression is, or else the first of `columns` that it names. */
export function columnInSql(sql: string, columns: string[] = []): string | undefined {
  const words = [...sql.matchAll(/'[^']*'|"((?:[^"]|"")+)"|([\p{L}_][\p{L}\d_$]*)(\s*\()?/gu)];
  const names = words.flatMap(
    ([, quoted, bare, call]) => quoted?.replaceAll('""', '"') ?? (bare && !call ? bare.toLowerCase() : []),
  );
  return names[0] !== undefined && sql === quotedColumn(names[0])
    ? names[0]
    : names.find((name) => columns.includes(name));
}

function columnRead(field: Field | undefined, columns?: string[]): string | undefined {
  if (!field) return undefined;
  if (isColumnField(field)) return columnOf(field);
  if (isParent(field)) return columnRead(field.fields.filter(isColumnField).toSorted(searchableFirst)[0]);
  if ('sql' in field && field.sql !== undefined) return columnInSql(field.sql, columns);
  return 'column' in field ? field.column : undefined;
}

/** Keeps every key that the new kind also takes, and fills in those that it needs. */
export function changeKind(field: Field, kind: FieldKind, start: KindStart): Field {
  const { columns, earlier } = start;
  const [child] = isParent(field) ? field.fields.filter(isColumnField).toSorted(searchableFirst) : [];
  const read = columnRead(field, columns);
  const before = columnRead(earlier, columns);
  const column = read ?? before ?? columns?.find((name) => name === field.name) ?? start.column;
  const operand = 'sql' in field && kind !== 'column' && kind !== 'geo' ? {} : { column };
  const needed = {
    ...operand,
    ...(kind === 'sql' && { sql: quotedColumn(column) }),
    type: valueAt(earlier, ['type']) ?? child?.type ?? start.type,
    value: '',
    fields: start.fields,
  };
  // What the kinds in between could not hold comes back, unless the field has since been given another column.
  const returns = earlier !== undefined && (read === undefined || before === undefined || read === before);
  const restored = returns ? omit(earlier as Record<string, unknown>, keysOf(kindOf(field))) : {};
  const merged: Record<string, unknown> = { ...needed, ...restored, ...field, kind };
  if (kind === 'ids') merged.type = start.type;
  if (kind === 'constant' || kind === 'sum') merged.type = valueAt(earlier, ['type']);
  if (kind === 'column') delete merged.kind;
  if ((kind === 'column' && merged.column === field.name) || merged.lat || 'sql' in restored) delete merged.column;
  return pickBy(pick(merged, keysOf(kind)), (value) => value !== undefined) as Field;
}

function searchableFirst(one: { searchable?: boolean }, other: { searchable?: boolean }): number {
  return Number(other.searchable ?? false) - Number(one.searchable ?? false);
}

const TYPE_DETAILS: Record<string, FieldType[]> = {
  ...KEY_TYPES,
  transforms: ['text', 'identifier', 'keyword', 'enum'],
};

/** Whether a key, such as `scale`, means anything for a type, or for the values of a map. */
export function appliesTo(key: string, { type, values }: Partial<ValueType>): boolean {
  const types = [type, type === 'map' ? values : undefined];
  return TYPE_DETAILS[key]?.some((candidate) => types.includes(candidate)) ?? true;
}

/** Drops the keys that belonged to the old type. */
export function changeType(field: Field, type: FieldType | undefined): Field {
  const typed: Partial<ValueType> = { ...(type === 'map' && { values: 'keyword' }), ...field, type };
  const entries = Object.entries<unknown>(typed).filter(([key, value]) => value !== undefined && appliesTo(key, typed));
  return Object.fromEntries(entries) as Field;
}

/** A name that was made of the old column, such as `sum_price`, made of the new one. Any other name stays. */
export function nameAfterColumn(field: Field, column: string): string {
  const old = isColumnField(field) ? columnOf(field) : 'column' in field && field.column;
  if (!old || !`_${field.name}`.endsWith(`_${fieldName(old)}`)) return field.name;
  return field.name.slice(0, -fieldName(old).length) + fieldName(column);
}

/** The type follows the new column, except that of a total, which may outgrow it. */
export function changeColumn(field: Field, column: string, suggested?: SuggestedType): Field {
  if (!suggested || field.kind === 'sum') return { ...field, column } as Field;
  const retyped = omit(changeType(field, suggested.type) as Record<string, unknown>, ['array']);
  return pick({ ...retyped, ...suggested, column } as Record<string, unknown>, keysOf(kindOf(field))) as Field;
}
