import { mapValues, pick } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { compareParts } from '../compare-parts';
import type { MappingDifference } from '../definition';
import { isJsonObject, objectAt } from '../merge-json';
import { HIDDEN } from '../option-secrets';

export function fieldsByName({ fields }: JsonObject): Map<string, JsonObject> {
  return new Map(
    (Array.isArray(fields) ? fields : []).filter(isJsonObject).map((field) => [String(field.name), field]),
  );
}

/** The collection in a field's `reference`, which reads `collection.field`. */
export function referencedBy({ reference }: JsonObject): string | undefined {
  return typeof reference === 'string' && reference.includes('.') ? reference.split('.')[0] : undefined;
}

export function modelOf(field: JsonObject): JsonObject {
  return objectAt(objectAt(field, 'embed'), 'model_config');
}

/** Typesense shows a model's credentials as stars, after at most their first five characters. */
export function isStarred(value: Json | undefined): boolean {
  return typeof value === 'string' && value.endsWith('*');
}

/** Whether a declared object explains this field: Typesense adds such an object's keys to the schema itself. */
export function isBelowObject(name: string, fields: Map<string, JsonObject>): boolean {
  return [...name.matchAll(/\./g)].some(({ index }) =>
    String(fields.get(name.slice(0, index))?.type).startsWith('object'),
  );
}

export function diffSchemas(derived: JsonObject, existing: JsonObject): MappingDifference[] {
  const wanted = new Map(
    [...fieldsByName(derived)].map(([name, field]) => [name, { optional: false, facet: false, ...field }]),
  );
  const found = [...fieldsByName(existing)]
    .filter(([name]) => wanted.has(name) || !isBelowObject(name, wanted))
    .map(([name, field]): [string, JsonObject] => {
      // Typesense reports every default too; only what the mapping speaks of is compared.
      const asked: JsonObject = wanted.get(name) ?? { name, type: '' };
      const own = { optional: false, facet: false, ...pick(field, [...Object.keys(asked), 'optional', 'facet']) };
      if (!field.embed) return [name, own];
      const model = mapValues(pick(modelOf(field), Object.keys(modelOf(asked))), (value) =>
        isStarred(value) ? HIDDEN : value,
      );
      const embed = { ...pick(objectAt(field, 'embed'), Object.keys(objectAt(asked, 'embed'))), model_config: model };
      // No document has to hold an embedding, whatever the schema says.
      return [name, asked.embed ? { ...own, embed } : wanted.has(name) ? own : { ...own, optional: true }];
    });
  const differences = compareParts<JsonObject>(wanted, new Map(found), fits);
  // It is fixed at creation, and without it a nested value is stored but never indexed.
  if (existing.enable_nested_fields === false && [...wanted.keys()].some((name) => name.includes('.'))) {
    differences.push({
      path: 'enable_nested_fields',
      change: 'changed',
      compatible: false,
      existing: 'false',
      derived: 'true',
    });
  }
  return differences;
}

function fits(derived: JsonObject | undefined, existing: JsonObject | undefined): boolean {
  if (!existing) return true;
  if (!derived) return existing.optional === true;
  const sameType = derived.type === existing.type || String(derived.type).replace('int32', 'int64') === existing.type;
  return sameType && derived.num_dim === existing.num_dim && (existing.optional === true || derived.optional !== true);
}
