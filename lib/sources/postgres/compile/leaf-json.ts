import {
  columnOf,
  isRelation,
  NUMBER_TYPES,
  type AggregateField,
  type FieldOf,
  type LeafField,
} from '@/lib/model/definition/field';
import type { Json } from '@/lib/model/definition/primitives';
import type { LeafShape } from '@/lib/model/definition/shape';
import { errorAt } from '@/lib/model/problem';
import { embedSql } from '../analyze-sql';
import { quoteText, tableLabel } from '../quote';
import type { Compilation } from './compilation';
import { markerSql } from './fault';
import { filtersSql } from './filter-sql';
import { elementOf, familyOf, typed, type Operand } from './operand';
import { output, outputItems, relate } from './related';
import { project, projectColumn, type Scope } from './scope';
import { exactNumber } from './values/number-json';
import { plainText } from './values/plain-text';
import { columnPointJson, pointJson, type PointForm } from './values/point-json';
import { isoInstant } from './values/scalar-json';
import { TypeMismatch, type Target } from './values/target';
import { valueJson } from './values/value-json';

/** SQL for a leaf's JSON text, or for null. A type that cannot hold the leaf's column is noted as a problem. */
export function leafJson(compilation: Compilation, scope: Scope, shape: LeafShape, form?: PointForm): string {
  const field = shape.field as LeafField;
  const target = targetOf(compilation, shape);
  const constant = (key: string, value: Json): string => {
    const json = typed(`${quoteText(JSON.stringify(value))}::jsonb`, 'jsonb');
    const sql = `(select ${valueJson(json, { ...target, transforms: [] })})`;
    compilation.constants.push({ path: [...shape.path, key], sql, value });
    return sql;
  };
  try {
    if (field.kind === 'constant') return constant('value', field.value);
    if (field.kind === 'geo') return geoJson(scope, field, form ?? compilation.encoding.point, target);
    const json = rowsJson(compilation, scope, field, target);
    return 'default' in field && field.default !== undefined
      ? `coalesce(${json}, ${constant('default', field.default)})`
      : json;
  } catch (error) {
    if (!(error instanceof TypeMismatch)) throw error;
    const path = 'type' in field ? [...shape.path, 'type'] : shape.path;
    compilation.problems.push(
      errorAt(path, error.code, `${error.message}, in "${shape.names.join('.')}"`, error.report.remedy),
    );
    return 'null::text';
  }
}

function targetOf({ bound, encoding, faults }: Compilation, shape: LeafShape): Target {
  const { type, array, values, dimensions, scale, format, field } = shape;
  return {
    ...{ type: type === 'geo' ? 'double' : type, array, values, dimensions, scale, format, encoding },
    transforms: 'transforms' in field ? field.transforms : undefined,
    caseCollation: bound.caseCollation,
    fault: (expected, value) =>
      markerSql(faults, { code: 'cast_failed', field: shape.names.join('.'), expected }, value),
  };
}

function geoJson(scope: Scope, { lat, lon, column }: FieldOf<'geo'>, form: PointForm, target: Target): string {
  if (column !== undefined) return columnPointJson(projectColumn(scope, column), form, target);
  return pointJson(projectColumn(scope, lat!), projectColumn(scope, lon!), form, target);
}

function operandOf({ bound }: Compilation, scope: Scope, { column, sql }: { column?: string; sql?: string }): Operand {
  if (sql === undefined) return projectColumn(scope, column!);
  scope.computed = true;
  const type = bound.sqlType(scope.table, sql);
  return project(scope, { sql: `${embedSql(sql)}::${type.cast}`, type });
}

function rowsJson(
  compilation: Compilation,
  scope: Scope,
  field: Exclude<LeafField, FieldOf<'constant' | 'geo'>>,
  target: Target,
): string {
  switch (field.kind) {
    case undefined:
    case 'column':
      return valueJson(projectColumn(scope, columnOf(field)), target);
    case 'sql':
      return valueJson(operandOf(compilation, scope, field), target);
    case 'exists': {
      if (!isRelation(field)) return `(${countSql(compilation, scope, field)} > 0)::text`;
      const [found] = filtersSql(compilation.bound, scope.table, [{ exists: field }]);
      return `${project(scope, typed(`(${found} is true)`, 'bool')).sql}::text`;
    }
    case 'count':
      return `${countSql(compilation, scope, field)}::text`;
    case 'value': {
      const related = relate(compilation, scope, field, { limit: 1, orderBy: field.orderBy });
      const value = operandOf(compilation, related.scope, field);
      return valueJson({ ...value, sql: output(related, { item: value.sql }) }, target);
    }
    case 'ids':
    case 'values':
      return listJson(compilation, scope, field, { ...target, array: false });
    default:
      return aggregateJson(compilation, scope, field, target);
  }
}

function countSql(compilation: Compilation, scope: Scope, field: AggregateField): string {
  return `coalesce(${output(relate(compilation, scope, field), { item: '1', aggregate: () => 'count(*)' })}, 0)`;
}

function aggregateJson(
  compilation: Compilation,
  scope: Scope,
  field: FieldOf<'sum' | 'avg' | 'min' | 'max'>,
  target: Target,
): string {
  const related = relate(compilation, scope, field);
  const value = operandOf(compilation, related.scope, field);
  const reduce = (result: Operand, item: string, aggregate: (sql: string) => string): string =>
    valueJson({ ...result, sql: output(related, { item, aggregate }) }, target);
  if (field.kind === 'sum' || field.kind === 'avg') {
    // Floats are added as exact numbers, so that the result does not depend on the order of the rows.
    const exact = exactNumber(value);
    const scale = field.kind === 'avg' ? field.scale : undefined;
    return reduce(exact, /^int/.test(value.type.base) ? value.sql : exact.sql, (sql) =>
      scale === undefined ? `${field.kind}(${sql})::numeric` : `round(avg(${sql}), ${scale})`,
    );
  }
  const compared = comparable(value, target);
  const { category, array, cast } = compared.type;
  // Not every type that sorts has a min and a max.
  const direction = field.kind === 'min' ? 'asc' : 'desc';
  return reduce(compared, compared.sql, (sql) =>
    /[DNST]/.test(category) || array
      ? `${field.kind}(${sql})::${cast}`
      : `(array_agg(${sql} order by ${sql} ${direction} nulls last))[1]`,
  );
}

/** Numbers and times that are stored as text are compared as what they stand for. */
function comparable(value: Operand, { type }: Target): Operand {
  if (!['text', 'json'].includes(familyOf(value.type))) return value;
  if (NUMBER_TYPES.includes(type)) return exactNumber(value);
  if (type === 'date' || type === 'timestamp') return isoInstant(value);
  return familyOf(value.type) === 'json' ? typed(plainText(value), 'text') : value;
}

function listJson(compilation: Compilation, scope: Scope, field: FieldOf<'ids' | 'values'>, target: Target): string {
  const { orderBy, limit, distinct }: Partial<FieldOf<'values'>> = field.kind === 'values' ? field : {};
  const related = relate(compilation, scope, field, { orderBy, limit, own: field.kind === 'values' });
  let value = field.kind === 'ids' ? idOf(compilation, related.scope) : operandOf(compilation, related.scope, field);
  if (value.type.array && target.type !== 'vector') {
    related.spread = value.sql;
    value = elementOf(value, 'item$');
  }
  const item = valueJson(value, target);
  if (limit || distinct) related.needed = item;
  if (distinct) related.once = `(${item}) collate "C"`;
  return `concat('[', ${outputItems(related, item)}, ']')`;
}

/** The parts of a composite key are joined by the entry's delimiter. */
function idOf({ bound }: Compilation, scope: Scope): Operand {
  const [first, ...others] = scope.table.primaryKey.map((column) => projectColumn(scope, column));
  if (!first)
    throw new TypeMismatch(
      `${tableLabel(scope.table)} has no primary key to list`,
      'Use "kind: values" with a column.',
    );
  if (others.length === 0) return first;
  const parts = [first, ...others].map(({ sql }) => `${sql}::text collate "C"`);
  return typed(`concat_ws(${quoteText(bound.entry.keyDelimiter ?? '_')}, ${parts.join(', ')})`, 'text');
}
