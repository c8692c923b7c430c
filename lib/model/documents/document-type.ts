// The TypeScript type of a document as its engine gives it back.
import { upperFirst } from 'es-toolkit';
import { entryName, type IndexEntry } from '../definition/pipeline';
import { storedShapes } from '../definition/routing';
import type { LeafShape, ObjectShape, Shape } from '../definition/shape';
import type { IndexPlan } from '../engines/definition';
import { keyFields } from '../engines/key-rule';
import type { Encoding } from './encoding';

export function typeNameOf(entry: IndexEntry): string {
  const words =
    entryName(entry)
      .replace(/^public\./, '')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const name = words.map(upperFirst).join('');
  return /^\p{L}/u.test(name) ? name : `Document${name}`;
}

export function documentTypes(
  { entries, encodings }: Pick<IndexPlan, 'entries' | 'encodings'>,
  nameOf = typeNameOf,
): string {
  return entries
    .map((entry, at) => `export interface ${nameOf(entry)} ${rootType(entry, encodings[at]!)}\n`)
    .join('\n');
}

function rootType(entry: IndexEntry, encoding: Encoding): string {
  const { id, geoAttribute } = encoding;
  // An engine that keeps the id in the document keeps it as text, in place of any field of that name.
  const attribute =
    id.from === 'key' ? id.attribute : id.from === 'none' && encoding.nulls === 'omit' ? 'id' : undefined;
  const shapes = storedShapes(entry).filter(({ name }) => name !== attribute);
  const keys = keyFields(entry).map(({ name }) => name);
  const members = shapes.map((shape) =>
    member(keys.includes(shape.name) ? { ...shape, neverNull: true } : shape, encoding, '  '),
  );
  return block(
    [
      ...(attribute ? [`${property(attribute)}: string;`] : []),
      ...members,
      ...(geoAttribute ? [`${property(geoAttribute)}: { lat: number; lng: number } | null;`] : []),
    ],
    '',
  );
}

function block(members: string[], margin: string): string {
  return `{\n${members.map((line) => `${margin}  ${line}\n`).join('')}${margin}}`;
}

function property(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

function member(shape: Shape, encoding: Encoding, margin: string): string {
  const type = shape.node === 'leaf' ? leafType(shape, encoding) : objectType(shape, encoding, margin);
  const { field } = shape;
  const fixed = field.kind === 'constant' ? field.value : 'default' in field ? field.default : null;
  const isSure = shape.neverNull || (fixed ?? null) !== null;
  if (isSure) return `${property(shape.name)}: ${type};`;
  return encoding.nulls === 'omit' ? `${property(shape.name)}?: ${type};` : `${property(shape.name)}: ${type} | null;`;
}

function objectType({ children, cardinality }: ObjectShape, encoding: Encoding, margin: string): string {
  const type = block(
    children.map((child) => member(child, encoding, `${margin}  `)),
    margin,
  );
  return { one: type, many: `${type}[]`, keyed: `Record<string, ${type}>` }[cardinality];
}

function leafType(leaf: LeafShape, encoding: Encoding): string {
  const orNull = (type: string): string => (encoding.nulls === 'omit' ? type : `${type} | null`);
  const type =
    leaf.type === 'map'
      ? `Record<string, ${orNull(scalarType(leaf.values ?? 'keyword', leaf, encoding))}>`
      : scalarType(leaf.type, leaf, encoding);
  if (!leaf.array) return type;
  // A list of related values leaves out the nulls. A column's own array may have some.
  const item = 'match' in leaf.field ? type : orNull(type);
  return item.includes('|') ? `(${item})[]` : `${item}[]`;
}

function scalarType(type: Exclude<LeafShape['type'], 'map'>, { format }: LeafShape, encoding: Encoding): string {
  switch (type) {
    // Even an enum: the source may gain a label that `variants` lacks.
    case 'text':
    case 'identifier':
    case 'keyword':
    case 'enum':
    case 'uuid':
    case 'binary':
      return 'string';
    case 'boolean':
      return 'boolean';
    case 'short':
    case 'integer':
    case 'long':
    case 'float':
    case 'double':
    case 'decimal':
      return 'number';
    case 'date':
    case 'timestamp':
      return (format ?? encoding.timeFormat) === 'iso' ? 'string' : 'number';
    case 'vector':
      return 'number[]';
    case 'geo':
      return encoding.point === 'array' ? '[lat: number, lon: number]' : '{ lat: number; lon: number }';
    case 'json':
      return 'unknown';
  }
}
