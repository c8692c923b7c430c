import { omit, partition } from 'es-toolkit';
import { SCALAR_TYPES, type Field, type FieldOf } from '@/lib/model/definition/field';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { Filter, Relation, TableName } from '@/lib/model/definition/relation';
import { suggestType } from '@/lib/model/suggestions/suggest-type';
import { tableKeys } from '@/lib/model/suggestions/table-names';
import type { Catalog, Notes } from '../conversion';
import { typeOfMapping } from '../type-of-mapping';
import type { FlussoField, FlussoFilter } from './schema';
import { ANALYSIS_NAMES } from './subfields';

/** The table whose row a list of fields reads. Related tables are in the root's schema. */
export interface Level extends TableName {
  key?: string;
  /** By table, as declared anywhere in the file. */
  keys: Map<string, string>;
  catalog: Catalog;
  notes: Notes;
}

const COLUMN_KEYS = [
  'required',
  'column',
  'transforms',
  'default',
  'variants',
  'values',
  'array',
  'subfields',
] as const;
const JOIN_KEYS = ['table', 'primary_key', 'foreign_key', 'through', 'filters'] as const;
const ROW_KEYS = [...JOIN_KEYS, 'order_by', 'fields'] as const;

/** Each type key, with the keys beside it that are carried over. */
const KINDS = {
  custom: [...COLUMN_KEYS, 'postgres', 'opensearch'],
  geo: ['required', 'column', 'lat', 'lon'],
  constant: ['value'],
  object: ['fields'],
  belongs_to: [...JOIN_KEYS, 'fields', 'column', 'required'],
  has_one: [...ROW_KEYS, 'required'],
  has_many: [...ROW_KEYS, 'limit'],
  many_to_many: [...ROW_KEYS, 'limit'],
  count: JOIN_KEYS,
  avg: [...JOIN_KEYS, 'column'],
  sum: [...JOIN_KEYS, 'column', 'value_type'],
  min: [...JOIN_KEYS, 'column', 'value_type'],
  max: [...JOIN_KEYS, 'column', 'value_type'],
  ids: [...JOIN_KEYS, 'element_type'],
} as const;
const COLUMN_TYPES = [...SCALAR_TYPES, 'json', 'map'] as const;
type TypeKey = keyof typeof KINDS | (typeof COLUMN_TYPES)[number];
const TYPE_KEYS = [...Object.keys(KINDS), ...COLUMN_TYPES] as TypeKey[];

export function convertFields(fields: FlussoField[] = [], level: Level): Field[] {
  return fields.flatMap((given, position) => {
    const [typeKey, ...others] = TYPE_KEYS.filter((key) => typeof given[key] === 'string');
    if (!typeKey || others.length > 0) {
      const keys = Object.keys(given).join(', ');
      level.notes.add(
        'dropped',
        `Field ${position + 1}, with the keys ${keys}: it has not exactly one type that Indexloom knows.`,
      );
      return [];
    }
    const name = String(given[typeKey]).trim();
    const notes = level.notes.at(name);
    notes.leftOver(
      omit(given, [typeKey, 'options', ...(typeKey in KINDS ? KINDS[typeKey as keyof typeof KINDS] : COLUMN_KEYS)]),
    );
    const field = convertField(typeKey, name, given, { ...level, notes });
    const bare = given.subfields === false && { fields: {} };
    const opensearch = { ...field?.options?.opensearch, ...bare, ...portableOptions(given.options, notes) };
    return field ? [{ ...field, options: Object.keys(opensearch).length > 0 ? { opensearch } : undefined }] : [];
  });
}

function convertField(kind: TypeKey, name: string, given: FlussoField, level: Level): Field | undefined {
  const required = given.required || undefined;
  switch (kind) {
    case 'constant':
      return { name, kind, value: given.value ?? null };
    case 'object':
      return { name, kind, fields: convertFields(given.fields, level) };
    case 'geo':
      if (given.lat || given.lon) return { name, kind, lat: given.lat, lon: given.lon, required };
      level.notes.add('differs', 'Its column is passed on as it is, so it is a point in OpenSearch only.');
      return { ...columnField(name, given, level), type: 'json', options: { opensearch: { type: 'geo_point' } } };
    case 'custom':
      return customField(name, given, level);
    case 'belongs_to':
    case 'has_one':
    case 'has_many':
    case 'many_to_many':
    case 'count':
    case 'avg':
    case 'sum':
    case 'min':
    case 'max':
    case 'ids':
      return relationField(kind, name, given, level);
    default:
      return { ...columnField(name, given, level), type: kind, variants: given.variants, values: given.values };
  }
}

function columnField(name: string, given: FlussoField, level: Level): FieldOf<'column'> {
  const { column = name.toLowerCase(), transforms, required } = given;
  const found = level.catalog(level)?.columns.find((candidate) => candidate.name === column);
  if (given.array) level.notes.add('differs', 'A null in the array is kept. flusso leaves it out.');
  return {
    name,
    column: column === name ? undefined : column,
    type: found ? suggestType(found).type : 'keyword',
    array: given.array || found?.type.array || undefined,
    transforms,
    default: given.default,
    required: required || undefined,
  };
}

function customField(name: string, given: FlussoField, level: Level): Field {
  const field = columnField(name, given, level);
  const type = typeOfMapping(given.opensearch);
  if (!type) level.notes.add('guessed', `The type ${field.type}, for the values of its OpenSearch type.`);
  return {
    ...field,
    type: type ?? field.type,
    options: given.opensearch ? { opensearch: { type: given.opensearch } } : undefined,
  };
}

function relationField(kind: Field['kind'], name: string, given: FlussoField, level: Level): Field | undefined {
  const far = { ...level, table: given.table ?? '', key: given.primary_key };
  const relation = given.table ? relationOf(kind, name, given, level, far) : undefined;
  if (!relation) {
    level.notes.add('dropped', 'It lacks its "table", or the "foreign_key" or "through" that joins it.');
    return undefined;
  }
  // Postgres puts nulls first in a descending order; Indexloom puts them last unless told.
  const orderBy = given.order_by?.map((order) =>
    order.direction === 'desc' ? { ...order, nulls: 'first' as const } : order,
  );
  const common = { name, ...relation };
  const required = given.required || undefined;
  switch (kind) {
    case 'belongs_to':
      return { ...common, kind, required, fields: convertFields(given.fields, far) };
    case 'has_one':
      return { ...common, kind, required, orderBy, fields: convertFields(given.fields, far) };
    case 'has_many':
    case 'many_to_many': {
      const rows = { ...common, orderBy, limit: given.limit, nested: true, fields: convertFields(given.fields, far) };
      return relation.through
        ? { ...rows, kind: 'many_to_many', through: relation.through }
        : { ...rows, kind: 'has_many' };
    }
    case 'avg':
      return { ...common, kind, column: given.column };
    case 'sum':
      return { ...common, kind, column: given.column, type: given.value_type };
    case 'min':
    case 'max':
      return { ...common, kind, column: given.column, type: given.value_type ?? 'decimal' } as FieldOf<'min' | 'max'>;
    case 'ids':
      return { ...common, kind, type: given.element_type ?? 'keyword' };
    default:
      return { ...common, kind: 'count' };
  }
}

function relationOf(
  kind: Field['kind'],
  name: string,
  given: FlussoField,
  near: Level,
  far: Level,
): Relation | undefined {
  const { through, foreign_key: foreignKey, column = name.toLowerCase() } = given;
  const related = { ...tableKeys(far), filters: convertFilters(given.filters) };
  if (kind === 'belongs_to') return { ...related, match: { [column]: keyOf(far) } };
  if (!through) return foreignKey ? { ...related, match: { [keyOf(near)]: foreignKey } } : undefined;
  const junction = { ...tableKeys({ ...near, table: through.table }), match: { [keyOf(near)]: through.left_key } };
  return { ...related, through: junction, match: { [through.right_key]: keyOf(far) } };
}

function keyOf(level: Level): string {
  const key = level.key ?? level.keys.get(level.table) ?? level.catalog(level)?.primaryKey[0];
  if (!key) level.notes.add('guessed', `The key of ${level.table} is "id". Name the source to have it read.`);
  return key ?? 'id';
}

function portableOptions(options: JsonObject = {}, notes: Notes): JsonObject {
  const [own, portable] = partition(Object.entries(options), ([, value]) =>
    (JSON.stringify(value).match(/(?<=")flusso_\w*/g) ?? []).some((name) => !ANALYSIS_NAMES.includes(name)),
  );
  for (const [key] of own) notes.add('dropped', `The option "${key}": it names an analyzer that only flusso defines.`);
  return Object.fromEntries(portable);
}

/** A value of the wrong form for its operator is found when the printed file is read back. */
export function convertFilters(filters: FlussoFilter[] | undefined): Filter[] | undefined {
  return filters?.flatMap((filter): Filter[] => {
    // SQL's own negations leave out nulls; Indexloom's keep them.
    const isNegation = 'op' in filter && (filter.op === 'neq' || filter.op === 'not_in');
    return isNegation ? [filter as Filter, { column: filter.column, op: 'is_not_null' }] : [filter as Filter];
  });
}
