import { isEmptyObject, isPlainObject } from 'es-toolkit';
import { isParent, type Field, type FieldType } from '@/lib/model/definition/field';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import type { Notes } from '../conversion';
import { typeOfMapping } from '../type-of-mapping';

const TEXTS: FieldType[] = ['text', 'keyword'];

/** Sets OpenSearch properties on the fields that they name, in place. A field that gets its type leaves `untyped`. */
export function applyMapping(fields: Field[], properties: Json | undefined, untyped: Set<Field>, notes: Notes): void {
  for (const [name, mapping] of Object.entries(isPlainObject(properties) ? properties : {})) {
    const field = fields.find((candidate) => candidate.name === name);
    if (!field || !isPlainObject(mapping) || Array.isArray(mapping)) {
      notes.add('dropped', `The mapping of "${name}", which is not a field here.`);
      continue;
    }
    const options = remainingOptions(field, mapping, untyped, notes);
    if (!isEmptyObject(options)) field.options = { opensearch: { ...field.options?.opensearch, ...options } };
  }
}

/** Takes what the field can say in its own keys, which every engine then follows. */
function remainingOptions(field: Field, mapping: JsonObject, untyped: Set<Field>, notes: Notes): JsonObject {
  const { type, ...others } = mapping;
  if (isParent(field)) {
    const { properties, ...options } = others;
    applyMapping(field.fields, properties, untyped, notes.at(field.name));
    if (type === 'nested' && (field.kind === 'has_many' || field.kind === 'many_to_many')) field.nested = true;
    else if (type !== undefined && type !== 'object') return { type, ...options };
    return options;
  }
  const isObject = type === 'object' || (type === undefined && 'properties' in others);
  const named = isObject ? 'json' : typeOfMapping(type);
  if (!named || !('type' in field) || !field.type) return mapping;
  // A known column keeps its type, so that a number mapped as a keyword is still a number in the document.
  if (untyped.delete(field) || (TEXTS.includes(field.type) && TEXTS.includes(named))) field.type = named;
  // Left alone, JSON is only stored, and a key with no mapping is refused.
  if (isObject && field.type === 'json') return { enabled: true, dynamic: true, ...others };
  return field.type === type ? others : mapping;
}
