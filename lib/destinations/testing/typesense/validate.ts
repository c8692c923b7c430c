import type { ExactJson } from '@/lib/model/documents/exact-json';
import { refuse, toField, type Field, type Schema } from './schema';
import { hasType, leaves, pathOf, placesOf, scalarType, type Document } from './values';

const HINT = ' Hint: field inside an array of objects must be an array type as well.';

/** Checks a document against the schema, and removes the nulls that Typesense removes. It may grow the schema. */
export function validate(document: Document, schema: Schema, existed: boolean): void {
  for (const field of schema.fields.filter(({ type, index }) => index && type.startsWith('object'))) {
    checkObject(document, field);
    for (const value of leaves(document.get(field.name)))
      declareChildren(value, field.name, field.type.endsWith('[]'), schema);
  }
  for (const field of schema.fields.filter(({ type }) => !type.startsWith('object'))) {
    const path = pathOf(document, field.name, schema.enable_nested_fields);
    const parent = schema.fields.find(({ name }) => name === path[0]);
    if (path.length === 1) checkTop(document, field, schema);
    else if (parent?.index !== false) checkNested(document, field, path, parent !== undefined, existed);
  }
}

function incorrect({ name }: Field, hint = ''): never {
  return refuse(`Field \`${name}\` has an incorrect type.${hint}`);
}

function absent({ name }: Field, as = 'in the schema'): never {
  return refuse(`Field \`${name}\` has been declared ${as}, but is not found in the document.`);
}

function article(type: string): string {
  return `${type.startsWith('int') ? 'an' : 'a'} ${type}`;
}

function checkObject(document: Document, field: Field): void {
  const value = document.get(field.name);
  if (value === undefined) return field.optional ? undefined : refuse(`Field \`${field.name}\` not found.`, 404);
  if (value === null && field.optional) return void document.delete(field.name);
  if (field.type === 'object' && Array.isArray(value)) incorrect(field, HINT);
  if (field.type === 'object' ? !(value instanceof Map) : !Array.isArray(value)) incorrect(field);
}

/** Each undeclared key below a declared object is typed by the first value seen. */
function declareChildren(parent: ExactJson, prefix: string, inArray: boolean, schema: Schema): void {
  if (!(parent instanceof Map)) return;
  for (const [key, value] of parent) {
    const [name, list, [first]] = [`${prefix}.${key}`, inArray || Array.isArray(value), leaves(value)];
    const type = ['string', 'bool', 'int64', 'float'].find((candidate) => hasType(first, candidate));
    if (!type) leaves(value).forEach((child) => declareChildren(child, name, list, schema));
    else if (!schema.fields.some((field) => field.name === name)) {
      schema.fields.push(toField({ name, type: list ? `${type}[]` : type, optional: true }, true));
    }
  }
}

function checkTop(document: Document, field: Field, schema: Schema): void {
  const { name, optional, num_dim } = field;
  const [type, list] = [scalarType(field), field.type.endsWith('[]')];
  if (document.get(name) === null && optional) document.delete(name);
  if (document.get(name) === null && list) document.set(name, []);
  const value = document.get(name);
  const must = (words: string) => refuse(`Field \`${name}\` must ${words}.`);
  if (value === undefined) {
    if (!optional) absent(field, name === schema.default_sorting_field ? 'as a default sorting field' : undefined);
  } else if (!list) {
    if (type === 'geopoint' && !(Array.isArray(value) && value.length === 2)) must('be a 2 element array: [lat, lng]');
    if (!hasType(value, type)) must(`be ${article(type)}`);
  } else {
    if (!Array.isArray(value)) return must('be an array');
    if (num_dim && value.length !== num_dim) must(`have ${num_dim} dimensions`);
    if (!value.every((item) => hasType(item, type))) must(`be an array of ${type}`);
  }
}

function checkNested(
  document: Document,
  field: Field,
  path: string[],
  parentDeclared: boolean,
  existed: boolean,
): void {
  const [type, list] = [scalarType(field), field.type.endsWith('[]')];
  const places = placesOf(document, path);
  if (places.length === 0 && !field.optional) absent(field);
  for (const { holder, key, inArray } of places) {
    const value = holder.get(key);
    if (value === undefined && !field.optional) refuse(`Field \`${field.name}\` not found.`, 404);
    if (value === null && !field.optional) incorrect(field);
    if (value === undefined || value === null) continue;
    if (inArray && !list) incorrect(field, HINT);
    if ((type === 'geopoint' ? [value] : leaves(value)).every((item) => hasType(item, type))) continue;
    if (!parentDeclared) incorrect(field);
    refuse(`Field \`${field.name}\` must be ${list ? `a array of ${type}` : article(type)}.`);
  }
  for (const end of path.keys()) {
    for (const { holder, key, inArray } of placesOf(document, path.slice(0, end + 1))) {
      const value = holder.get(key);
      if (Array.isArray(value))
        holder.set(
          key,
          value.filter((item) => item !== null),
        );
      else if (value === null && !(inArray && parentDeclared && existed)) holder.delete(key);
    }
  }
}
