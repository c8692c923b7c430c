// A reference is tied to the physical collection that its name reached when the schema was made, and does not follow an
// alias. So a staging collection names the staging collection that shares its suffix, where there is one.
import { groupBy, omit } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { Referrer } from '@/lib/model/engines/load-refusal';
import { isJsonObject } from '@/lib/model/engines/merge-json';
import { fieldsByName, referencedBy } from '@/lib/model/engines/typesense/diff';
import { typesense } from '@/lib/model/engines/typesense/typesense';
import { isPhysicalName, logicalName } from '../physical-name';
import { allAliases, allCollections } from './collections';
import type { Hosts } from './hosts';

function withReferences(schema: JsonObject, rename: (collection: string) => string | undefined): JsonObject {
  if (!Array.isArray(schema.fields)) return schema;
  const fields = schema.fields.filter(isJsonObject).map((field) => {
    const collection = referencedBy(field);
    if (collection === undefined) return field;
    const name = rename(collection);
    if (name === undefined) return omit(field, REFERENCE_KEYS);
    return { ...field, reference: name + String(field.reference).slice(collection.length) };
  });
  return { ...schema, fields };
}

export const REFERENCE_KEYS = ['reference', 'async_reference', 'cascade_delete'];

/** The schema to create `collection` with. */
export async function withReferencesBound(hosts: Hosts, schema: JsonObject, collection: string): Promise<JsonObject> {
  if (typesense.references!(schema).length === 0) return schema;
  // A collection that only tries a mapping must not tie itself to real ones.
  if (!isPhysicalName(collection)) return withReferences(schema, () => undefined);
  const suffix = collection.slice(logicalName(collection).length);
  const present = [collection, ...(await allCollections(hosts)).map(({ name }) => name)];
  return withReferences(schema, (name) => (present.includes(name + suffix) ? name + suffix : name));
}

/** The schema as the mapping has it. */
export function withReferencesUnbound(schema: JsonObject): JsonObject {
  return withReferences(schema, logicalName);
}

export async function referrers(hosts: Hosts, name: string): Promise<Referrer[]> {
  const referring = (await allCollections(hosts)).flatMap((collection) =>
    [...fieldsByName(collection).values()]
      .filter(referencedBy)
      .map((field) => ({ holder: String(collection.name), field })),
  );
  if (referring.length === 0) return [];
  const targets = new Map((await allAliases(hosts)).map((alias) => [alias.name, alias.collection_name]));
  const physical = (one: string): string => targets.get(one) ?? one;
  const serves = (one: string): boolean => !isPhysicalName(one) || [...targets.values()].includes(one);
  const found = referring.filter(
    ({ holder, field }) =>
      serves(holder) && holder !== physical(name) && physical(referencedBy(field)!) === physical(name),
  );
  return Object.entries(groupBy(found, ({ holder }) => `/${logicalName(holder)}`)).map(([key, fields]) => ({
    name: key.slice(1),
    cascades: fields.some(({ field }) => field.cascade_delete !== false),
  }));
}
