import type { ColumnType } from '@/lib/model/catalog';
import { columnOf, isColumnField, type Field, type FieldOf, type FieldType } from '@/lib/model/definition/field';
import type { Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import { suggestType } from '@/lib/model/suggestions/suggest-type';
import type { Use } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import { isUnique } from '../compile/join';
import { familyOf, findColumn } from '../compile/operand';
import { tableLabel } from '../quote';

type FieldUse = Use & { kind: 'field' };

const TEXTS: FieldType[] = ['text', 'identifier', 'keyword', 'enum', 'binary'];
/** For the type that fits a column, the others that cannot hold all its values. */
const NARROWER: Partial<Record<FieldType, FieldType[]>> = {
  integer: ['short', 'float'],
  long: ['short', 'integer', 'float', 'double'],
  float: ['short', 'integer', 'long'],
  double: ['short', 'integer', 'long', 'float'],
  decimal: ['short', 'integer', 'long'],
};

/** Fields that can be built, but not from every row that the table may hold. */
export function fieldProblems(bound: BoundEntry, use: FieldUse): Problem[] {
  const { field } = use;
  const table = bound.table(use.table);
  const named: Partial<Record<'name' | 'column' | 'sql', string>> = field;
  const column = isColumnField(field) ? columnOf(field) : named.column;
  const source = column ? findColumn(table, column).type : named.sql ? bound.sqlType(table, named.sql) : undefined;
  return [
    ...(source && 'type' in field && field.type ? typeProblems(use, field.type, source) : []),
    ...(source && 'variants' in field ? variantProblems(use, field.variants, source) : []),
    ...(field.kind === 'geo' ? coordinateProblems(use, field, table) : []),
    ...(mayBeNull(bound, use, table) ? [nullWarning(use)] : []),
    ...(field.kind === 'belongs_to' ? pointerProblems(use, field, table) : []),
  ];
}

function typeProblems({ field, path }: FieldUse, type: FieldType, source: ColumnType): Problem[] {
  const fitting = suggestType({ type: source }).type;
  const warning = (code: string, effect: string, remedy: string): Problem[] => [
    warningAt([...path, 'type'], code, `"${field.name}" reads ${source.display} as ${type}: ${effect}`, remedy),
  ];
  const whole = /^numeric\((\d+),0\)/.exec(source.display);
  if (NARROWER[fitting]?.includes(type) && !(whole && type === 'long' && Number(whole[1]) <= 18)) {
    return warning(
      'type_narrow',
      'values are rounded to fit, and one that is too large rejects its document',
      `Use "type: ${fitting}".`,
    );
  }
  const family = familyOf({ ...source, array: false });
  const parsed = family === 'text' ? !TEXTS.includes(type) && !(source.enumLabels && type === 'json') : false;
  if (!parsed || field.kind === 'sql') return [];
  return warning(
    'type_parsed',
    'text in any other form rejects its document',
    'Check the rows, or keep it as a keyword.',
  );
}

function coordinateProblems({ path }: FieldUse, field: FieldOf<'geo'>, table: SourceTable): Problem[] {
  return (['lat', 'lon'] as const).flatMap((key) => {
    const column = field[key] === undefined ? undefined : findColumn(table, field[key]);
    if (!column || column.type.category === 'N') return [];
    const what = `"${column.name}" is ${column.type.display}, and "${field.name}" reads it as a ${key === 'lat' ? 'latitude' : 'longitude'}`;
    const message = `${what}: a value that is not a number rejects its document`;
    return [warningAt([...path, key], 'type_parsed', message, 'Choose a column of numbers, or check the rows.')];
  });
}

function variantProblems(
  { field, path }: FieldUse,
  variants: string[] | undefined,
  { enumLabels = [] }: ColumnType,
): Problem[] {
  const missing = variants && !('transforms' in field) ? enumLabels.filter((label) => !variants.includes(label)) : [];
  if (missing.length === 0) return [];
  const message = `The variants of "${field.name}" lack ${missing.map((label) => `"${label}"`).join(', ')}`;
  return [warningAt([...path, 'variants'], 'variants_missing', message, 'Add them, so that they sort in their place.')];
}

function mayBeNull(bound: BoundEntry, { field, near }: FieldUse, table: SourceTable): boolean {
  if (!('required' in field && field.required) || ('default' in field && field.default !== undefined)) return false;
  // Postgres knows nothing of the nullability of a view's columns.
  const nullable = (owner: SourceTable, names: (string | undefined)[]): boolean =>
    !/view/.test(owner.kind) && names.some((name) => name !== undefined && findColumn(owner, name).nullable);
  if (isColumnField(field)) return nullable(table, [columnOf(field)]);
  if (field.kind === 'geo') return nullable(table, [field.column, field.lat, field.lon]);
  if (field.kind === 'belongs_to' && !field.through) {
    return (
      nullable(bound.table(near), Object.keys(field.match)) ||
      Boolean(field.filters?.length || field.when?.length || field.matchPath)
    );
  }
  const kinds: Field['kind'][] = ['belongs_to', 'has_one', 'sum', 'min', 'max', 'avg', 'value'];
  return kinds.includes(field.kind);
}

function nullWarning({ field, path }: FieldUse): Problem {
  const message = `"${field.name}" is required but can be null, which rejects the document`;
  const remedy =
    'fields' in field || field.kind === 'geo' ? 'Remove "required".' : 'Give it a "default", or remove "required".';
  return warningAt([...path, 'required'], 'may_be_null', message, remedy);
}

function pointerProblems({ path }: FieldUse, field: FieldOf<'belongs_to'>, table: SourceTable): Problem[] {
  const columns = Object.values(field.match);
  if (table.kind === 'view' || table.kind === 'foreign' || field.filters?.length || isUnique(table, columns)) return [];
  const message = `Several rows of ${tableLabel(table)} may have the same (${columns.join(', ')}), and "${field.name}" takes the first`;
  return [
    warningAt(
      [...path, 'match'],
      'join_not_unique',
      message,
      'Use has_one with "orderBy" to say which, or has_many for all.',
    ),
  ];
}
