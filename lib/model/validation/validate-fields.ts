import { sumBy } from 'es-toolkit';
import {
  groupOf,
  isParent,
  isRelation,
  KEY_TYPES,
  NUMBER_TYPES,
  type Field,
  type FieldType,
  type LeafField,
  type ValueType,
} from '../definition/field';
import { LIMITS } from '../definition/limits';
import type { Path, Problem } from '../errors';
import { errorAt, warningAt } from '../problem';
import { repeats } from './repeats';
import { validateFollows, validateRelation } from './validate-filters';
import { validateGrouping } from './validate-grouping';

const OPERAND_KINDS: Field['kind'][] = ['sum', 'min', 'max', 'avg', 'values', 'value'];

/** Paths start at the entry. */
export function* validateFields(fields: Field[]): Generator<Problem> {
  const count = countFields(fields, 0);
  if (count > LIMITS.fields) {
    yield errorAt(['fields'], 'too_many_fields', `An index may have at most ${LIMITS.fields} fields`);
  } else yield* validateLevel(fields, [], 0);
}

function countFields(fields: Field[], depth: number): number {
  if (depth > LIMITS.depth) return 0;
  return sumBy(fields, (field) => 1 + (isParent(field) ? countFields(field.fields, depth + 1) : 0));
}

function* validateLevel(fields: Field[], parent: Path, depth: number, group?: string[]): Generator<Problem> {
  for (const [name, position] of repeats(fields.map((field) => field.name))) {
    const remedy = 'Rename or remove one of them.';
    yield errorAt([...parent, 'fields', position, 'name'], 'duplicate_field', `Two fields are named "${name}"`, remedy);
  }
  for (const [position, field] of fields.entries()) {
    const path = [...parent, 'fields', position];
    if (isRelation(field)) yield* validateRelation(field, path);
    if (field.kind === 'sql') yield* validateFollows(field.follows, path);
    yield* validateGrouping(field, path, group);
    if (!isParent(field)) yield* validateLeaf(field, path);
    else if (depth === LIMITS.depth) {
      yield errorAt(path, 'too_deep', `Objects and relations are nested more than ${LIMITS.depth} levels deep`);
    } else if (field.fields.length === 0) {
      yield warningAt([...path, 'fields'], 'no_fields', `"${field.name}" has no fields, so it holds nothing to search`);
    } else yield* validateLevel(field.fields, path, depth + 1, field.kind === 'object' ? group : groupOf(field));
  }
}

function* validateLeaf(field: LeafField, path: Path): Generator<Problem> {
  const { column, sql, lat, lon } = field as Partial<Record<'column' | 'sql' | 'lat' | 'lon', string>>;
  if (field.kind === 'geo' && (column ? lat || lon : !lat || !lon)) {
    yield errorAt(path, 'invalid_geo', `The point "${field.name}" needs either "lat" and "lon", or one "column"`);
  }
  if (OPERAND_KINDS.includes(field.kind) && !column === !sql) {
    yield errorAt(path, 'invalid_operand', `"${field.name}" needs either "column" or "sql", and not both`);
  }
  if (field.kind === 'sum' && field.type && !NUMBER_TYPES.includes(field.type)) {
    const remedy = `Use one of ${NUMBER_TYPES.join(', ')}.`;
    yield errorAt([...path, 'type'], 'invalid_type', `The sum "${field.name}" cannot be a ${field.type}`, remedy);
  }
  if (field.kind === 'constant' && field.required && field.value === null) {
    yield errorAt([...path, 'value'], 'always_null', `"${field.name}" is required, but its value is null`);
  }
  if ('type' in field && field.type) yield* validateType({ ...field, type: field.type }, path);
}

function* validateType(field: ValueType & { name: string; array?: boolean }, path: Path): Generator<Problem> {
  const { name, type, values, variants } = field;
  if (type === 'vector' && !field.dimensions) {
    yield errorAt([...path, 'dimensions'], 'missing_key', `The vector "${name}" needs "dimensions"`);
  }
  if (type === 'map' && !values) {
    yield errorAt([...path, 'values'], 'missing_key', `The map "${name}" needs "values", the type under every key`);
  }
  for (const [variant, position] of repeats(variants ?? [])) {
    yield errorAt([...path, 'variants', position], 'duplicate_variant', `"${name}" lists "${variant}" twice`);
  }
  const effective: (FieldType | undefined)[] = type === 'map' ? [type, values] : [type];
  for (const [key, types] of Object.entries(KEY_TYPES) as [keyof typeof KEY_TYPES, FieldType[]][]) {
    if (field[key] === undefined || types.some((candidate) => effective.includes(candidate))) continue;
    const message = `"${key}" does nothing on "${name}": it is for ${types.join(' and ')} fields`;
    yield warningAt([...path, key], 'unused_key', message);
  }
}
