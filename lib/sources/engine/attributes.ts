// What an index holds, described as a table, so that the editor and its suggestions need to know of nothing else.
import { isPlainObject, mapValues } from 'es-toolkit';
import type { Writer } from '@/lib/destinations/writer';
import type { Column, Table } from '@/lib/model/catalog';
import type { EngineType } from '@/lib/model/connections/connection';
import type { Field } from '@/lib/model/definition/field';
import { LIMITS } from '@/lib/model/definition/limits';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { membersOf, piecesOf, type Raw } from './raw-json';

/** Every document's id goes by this name too, whatever its engine calls it. */
export const ID = '_id';

export const SAMPLED_DOCUMENTS = 1000;
export const SAMPLED_DEPTH = 3;

/** The Postgres type that holds the same values, by an engine's name for its type. Any other is taken as a keyword. */
const BASES = new Map(
  Object.entries({
    text: 'text match_only_text search_as_you_type string',
    bool: 'boolean bool',
    int2: 'byte short',
    int4: 'integer int32',
    int8: 'long int64',
    numeric: 'unsigned_long number',
    float8: 'half_float float double scaled_float',
    timestamptz: 'date date_nanos',
    bytea: 'binary',
    point: 'geo_point geopoint',
    vector: 'knn_vector dense_vector',
    jsonb: 'object nested flat_object flattened geo_shape join rank_features sparse_vector mixed',
  }).flatMap(([base, names]) => names.split(' ').map((name) => [name, base] as const)),
);
const CATEGORIES: Record<string, string> = {
  bool: 'B',
  int2: 'N',
  int4: 'N',
  int8: 'N',
  numeric: 'N',
  float8: 'N',
  timestamptz: 'D',
};
/** The formats of dates that are read: ISO 8601, and numbers. */
const KNOWN_FORMAT = /^((strict_)?date(_optional)?(_time)?(_nanos|_no_millis)?|epoch_(millis|second)|yyyy-MM-dd)$/;

export interface Attribute {
  /** As its engine names it, or else `string`, `long`, `double`, `number`, `boolean`, `object` or `mixed`. */
  type?: string;
  declared?: true;
  array?: boolean;
  inner?: boolean;
  dimensions?: number;
  /** Where its numbers are times, and count milliseconds. */
  inMilliseconds?: boolean;
  options?: Field['options'];
}

export interface Schema {
  /** The attribute that is the document's id. */
  id: string;
  /** Whether every attribute is declared. */
  closed: boolean;
  /** By dotted path. */
  attributes: Map<string, Attribute>;
}

type Property = {
  type?: string;
  format?: string;
  dimension?: number;
  dims?: number;
  dynamic?: unknown;
  properties?: Record<string, Property>;
};
type TypesenseField = { name: string; type: string; facet?: boolean; num_dim?: number };

export function schemaOf(engine: EngineType, { mapping }: ExistingIndex): Schema {
  const attributes = new Map<string, Attribute>();
  if (engine === 'meilisearch')
    return { id: typeof mapping.primaryKey === 'string' ? mapping.primaryKey : ID, closed: false, attributes };
  if (engine === 'typesense') {
    for (const { name, type, facet, num_dim: dimensions } of (mapping.fields ?? []) as TypesenseField[]) {
      if (/\*/.test(name + type) || type === 'auto') continue;
      const own = dimensions
        ? { type: 'knn_vector', dimensions }
        : { type: type.replace('[]', '').replace('string', facet ? 'keyword' : 'string'), array: type.endsWith('[]') };
      attributes.set(name, { ...own, declared: true, inner: name.includes('.') });
    }
    return { id: 'id', closed: false, attributes: attributes.set('id', { type: 'keyword', declared: true }) };
  }

  function declare({ properties = {} }: Property, prefix: string): void {
    for (const [name, property] of Object.entries(properties)) {
      const { type = 'object', format = 'strict_date_optional_time||epoch_millis' } = property;
      if (type === 'alias') continue;
      const isOddDate = type.startsWith('date') && !format.split('||').every((one) => KNOWN_FORMAT.test(one));
      const searched = property.properties && { enabled: true, dynamic: true, ...typesOf(property) };
      attributes.set(prefix + name, {
        ...{ type: isOddDate ? 'keyword' : type, declared: true, inner: prefix !== '' },
        dimensions: property.dimension ?? property.dims,
        inMilliseconds: type.startsWith('date') && !format.includes('epoch_second'),
        options: searched && { opensearch: searched, elasticsearch: searched },
      });
      declare(property, `${prefix}${name}.`);
    }
  }
  const root = (isPlainObject(mapping.mappings) ? mapping.mappings : {}) as Property;
  declare(root, '');
  return { id: ID, closed: `${root.dynamic}` !== 'false', attributes };
}

/** Without analyzers and the like, which the other index may not have. */
function typesOf({ type = 'object', format, properties }: Property): JsonObject {
  const plain = ['vector', undefined].includes(BASES.get(type)) && !['keyword', 'ip'].includes(type);
  if (plain) return { type: 'object', enabled: false };
  return {
    type: type === 'scaled_float' ? 'double' : type,
    ...(format && { format }),
    ...(properties && { properties: mapValues(properties, typesOf) }),
  };
}

function typeOf(json: Raw): string {
  if (json[0] === '"') return 'string';
  if (json[0] === '{') return 'object';
  if (json[0] === '[') return 'mixed';
  if (json === 'true' || json === 'false') return 'boolean';
  return /^-?\d{1,18}$/.test(json) ? 'long' : json.length > 17 && !/[.e]/i.test(json) ? 'number' : 'double';
}

const NUMBERS = ['long', 'double', 'number'];

/** Widens the attributes until they hold this document too. `depth` is how far it looks into objects. */
function observe(
  attributes: Schema['attributes'],
  members: Map<string, Raw>,
  depth: number,
  prefix = '',
  many = false,
): void {
  for (const [name, json] of members) {
    const path = prefix + name;
    if (!attributes.has(path) && attributes.size > LIMITS.fields) continue;
    const attribute = attributes.get(path) ?? attributes.set(path, { inner: prefix !== '' }).get(path)!;
    if (prefix === '') attribute.inner = false;
    const base = attribute.declared && BASES.get(attribute.type!);
    if (base === 'point' || base === 'vector') continue;
    attribute.array ||= many || json[0] === '[';
    for (const item of json[0] === '[' ? piecesOf(json) : [json]) {
      if (item === 'null') continue;
      const [was, is] = [attribute.type ?? typeOf(item), typeOf(item)];
      const widest =
        NUMBERS.includes(was) && NUMBERS.includes(is) ? NUMBERS.findLast((one) => one === was || one === is) : 'mixed';
      if (!attribute.declared) attribute.type = was === is ? is : widest;
      if (is === 'object' && depth > 0) observe(attributes, membersOf(item), depth - 1, `${path}.`, attribute.array);
    }
  }
}

/** What keeps the inside of an object searchable in an engine of the same kind. */
export function optionsFor(engine: string | undefined, { attributes }: Schema, name: string): Field['options'] {
  const { type, array, declared, options } = attributes.get(name) ?? {};
  if (engine !== 'typesense' || type !== 'object') return options;
  const isSearched = declared || [...attributes].some(([path, inner]) => inner.declared && path.startsWith(`${name}.`));
  return isSearched ? { typesense: { type: array ? 'object[]' : 'object' } } : undefined;
}

function columnFor(name: string, { type = 'mixed', array = false, inner, dimensions }: Attribute): Column {
  const base = name === '_geo' ? 'point' : (BASES.get(type) ?? 'keyword');
  // JSON holds its arrays itself.
  const many = array && base !== 'jsonb';
  const display = base === 'point' ? 'point' : `${type}${dimensions ? `(${dimensions})` : array ? '[]' : ''}`;
  const category = CATEGORIES[base] ?? 'S';
  return {
    name,
    type: {
      display,
      cast: base,
      base: many && base === 'point' ? 'jsonb' : base,
      category,
      array: many && base !== 'point',
    },
    nullable: true,
    // The engines keep names with a leading underscore for themselves.
    ...((inner || (name.startsWith('_') && name !== '_geo')) && { inner: true }),
  };
}

export function tableOfIndex(table: string, engine: EngineType, rows: number, { id, attributes }: Schema): Table {
  const all = new Map<string, Attribute>([[id, { type: 'keyword' }], ...attributes]);
  // In an order that no sample changes.
  const names = [id, ...[...all.keys()].filter((name) => name !== id).sort()];
  const columns = names.map((name) => columnFor(name, all.get(name)!));
  return {
    schema: 'public',
    table,
    kind: 'table',
    engine,
    rows,
    columns,
    primaryKey: [id],
    indexes: [],
    foreignKeys: [],
    rowSecurity: false,
  };
}

/** Reads the first documents, or all, for what the schema does not say. */
export async function survey(
  writer: Writer,
  { table, query }: IndexEntry,
  { attributes }: Schema,
  signal: AbortSignal,
  documents: number,
  depth: number,
): Promise<void> {
  for await (const page of writer.read(table!, { query, signal })) {
    for (const { body } of page.slice(0, documents)) observe(attributes, membersOf(body), depth);
    if ((documents -= page.length) <= 0) return;
  }
}
