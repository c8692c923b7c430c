import type { CollectionCreateSchema, CollectionUpdateSchema } from 'typesense';
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { fieldsByName } from '@/lib/model/engines/typesense/diff';
import type { JsonObject } from '@/lib/model/primitives';
import { assertCompatible } from '../assert-compatible';
import { indexMissing, onIndex, unless } from '../failures';
import { leftovers, replacedAlias, SEARCH_GRACE_MS } from '../physical-name';
import { pause } from '../with-retries';
import type { TypesenseApi } from './api';
import { ENGINE } from './hosts';

export async function inspect({ client }: TypesenseApi, name: string): Promise<ExistingIndex | undefined> {
  const found = await unless([404], client.collections(name).retrieve());
  if (!found) return undefined;
  const { num_documents: documents, created_at, ...schema } = found;
  return { physicalName: found.name, documents, mapping: schema as unknown as JsonObject };
}

export async function requireCollection(api: TypesenseApi, name: string): Promise<ExistingIndex> {
  const found = await inspect(api, name);
  if (!found) throw indexMissing(ENGINE, name);
  return found;
}

/** The name is one generation's alone, so if it exists an earlier attempt made it. */
export async function createCollection({ client }: TypesenseApi, name: string, schema: JsonObject): Promise<void> {
  await unless([409], client.collections().create({ ...schema, name } as CollectionCreateSchema));
}

export async function pointAlias({ client }: TypesenseApi, alias: string, collection: string): Promise<void> {
  await client.aliases().upsert(alias, { collection_name: collection });
}

export async function extend(api: TypesenseApi, plan: IndexPlan, { physicalName }: ExistingIndex): Promise<void> {
  // Read again, since adding a field that an earlier attempt added is an error.
  const differences = assertCompatible('typesense', plan, await requireCollection(api, physicalName));
  const wanted = fieldsByName(plan.mapping);
  const fields = differences
    .filter(({ change }) => change === 'added')
    // The stored documents lack it.
    .map(({ path }) => ({ ...wanted.get(path), optional: true }));
  if (fields.length > 0) await api.client.collections(physicalName).update({ fields } as CollectionUpdateSchema);
}

export async function clear({ client }: TypesenseApi, name: string): Promise<void> {
  await onIndex(ENGINE, name, client.collections(name).documents().delete({ truncate: true }));
}

/** Only for a collection's own name: given an alias, Typesense drops what the alias points at. */
export async function dropCollection({ client }: TypesenseApi, physicalName: string): Promise<void> {
  await unless([404], client.collections(physicalName).delete());
}

/** Drops the collection that a name reaches, and the alias, which would outlive it. */
export async function drop(api: TypesenseApi, name: string): Promise<void> {
  const found = await inspect(api, name);
  if (found) await dropCollection(api, found.physicalName);
  await unless([404], api.client.aliases(name).delete());
}

export async function swap(api: TypesenseApi, name: string, stagingName: string): Promise<void> {
  await requireCollection(api, stagingName);
  const live = (await inspect(api, name))?.physicalName;
  const mark = replacedAlias(stagingName);
  if (live !== undefined && live !== stagingName) {
    if (live !== name) await pointAlias(api, mark, live);
    // Every alias of the old collection moves, so that none is left pointing at nothing.
    const { aliases } = await api.client.aliases().retrieve();
    const others = aliases.filter((alias) => alias.collection_name === live && ![mark, name].includes(alias.name));
    for (const alias of others) await pointAlias(api, alias.name, stagingName);
    // An alias cannot take the name of a collection, so an adopted one must go first: the one swap with a gap.
    if (live === name) await dropCollection(api, name);
  }
  await pointAlias(api, name, stagingName);
  if (await inspect(api, mark)) await pause(SEARCH_GRACE_MS, api.hosts.current.closed);
  await drop(api, mark);
}

export async function dropLeftovers(api: TypesenseApi, name: string, keep: string[]): Promise<void> {
  const names = (await api.client.collections().retrieve()).map((collection) => collection.name);
  const live = await unless([404], api.client.aliases(name).retrieve());
  for (const leftover of leftovers(name, names, [...keep, live?.collection_name])) await dropCollection(api, leftover);
}
