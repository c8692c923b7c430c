import { omit, pick } from 'es-toolkit';
import {
  columnOf,
  fieldKindsSchema,
  isColumnField,
  isParent,
  isRelation,
  kindOf,
  type Field,
  type FieldKind,
} from '../field';
import type { FieldType, ValueType } from '../field';
import type { SuggestedType } from '../suggest-type';
import { fieldName } from '../suggestions/column-field';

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
  if (!isRelation(field)) return field.kind === 'object' ? ['object'] : ['column', 'sql', 'constant', 'geo'];
  const embedded: FieldKind[] = ['belongs_to', 'has_one', 'has_many'];
  if (field.through) embedded.push('many_to_many');
  return [...embedded, 'count', 'exists', 'sum', 'avg', 'min', 'max', 'ids', 'values', 'value'];
}

/** What a new kind starts from where the old one gives it nothing: a column of the table it reads, and its fields. */
export interface KindStart {
  column: string;
  type: FieldType;
  fields: Field[];
}

/** Keeps every key that the new kind also takes, and fills in those that it needs. */
export function changeKind(field: Field, kind: FieldKind, start: KindStart): Field {
  const [child] = isParent(field) ? field.fields.filter(isColumnField).toSorted(searchableFirst) : [];
  const column = isColumnField(field) ? columnOf(field) : child ? columnOf(child) : start.column;
  const operand = 'sql' in field && kind !== 'column' && kind !== 'geo' ? {} : { column };
  const needed = {
    ...operand,
    ...(kind === 'sql' && { sql: `"${column.replaceAll('"', '""')}"` }),
    type: child?.type ?? start.type,
    value: '',
    fields: start.fields,
  };
  const merged: Record<string, unknown> = { ...needed, ...field, kind };
  if (kind === 'ids') merged.type = start.type;
  if (kind === 'constant' || kind === 'sum') delete merged.type;
  if (kind === 'column') delete merged.kind;
  if (kind === 'column' && merged.column === field.name) delete merged.column;
  return pick(merged, keysOf(kind)) as Field;
}

function searchableFirst(one: { searchable?: boolean }, other: { searchable?: boolean }): number {
  return Number(other.searchable ?? false) - Number(one.searchable ?? false);
}

const TYPE_DETAILS: Record<string, FieldType[]> = {
  variants: ['enum'],
  values: ['map'],
  dimensions: ['vector'],
  scale: ['decimal'],
  format: ['date', 'timestamp'],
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
