import type { CollectionAliasesResponseSchema, CollectionAliasSchema, CollectionSchema } from 'typesense';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { AlteredFields } from '@/lib/model/engines/comparable';
import type { ExistingIndex, IndexPlan, Swap } from '@/lib/model/engines/definition';
import { fieldsByName } from '@/lib/model/engines/typesense/diff';
import { assertCompatible, indexMissing, onIndex, unless } from '../failures';
import { aliasSwap, isPhysicalName, leftovers, logicalName, SEARCH_GRACE_MS } from '../physical-name';
import { escaped } from '../request';
import { pause } from '../with-retries';
import { ENGINE, type Hosts } from './hosts';
import { withReferencesBound, withReferencesUnbound } from './references';
import { dropSynonymSet } from './synonyms';

export async function inspect(hosts: Hosts, name: string): Promise<ExistingIndex | undefined> {
  const found = await unless([404], hosts.json<CollectionSchema>('GET', escaped`/collections/${name}`));
  if (!found) return undefined;
  const { num_documents: documents, created_at, ...schema } = found;
  return { physicalName: found.name, documents, mapping: withReferencesUnbound(schema as unknown as JsonObject) };
}

export async function requireCollection(hosts: Hosts, name: string): Promise<ExistingIndex> {
  const found = await inspect(hosts, name);
  if (!found) throw indexMissing(ENGINE, name);
  return found;
}

/** No other generation has this name, so a collection that exists was made by an earlier attempt. */
export async function createCollection(hosts: Hosts, name: string, schema: JsonObject): Promise<void> {
  const json = { ...(await withReferencesBound(hosts, schema, name)), name };
  await unless([409], hosts.json('POST', '/collections', { json }));
  await hosts.untilShown(() => inspect(hosts, name));
}

async function pointAlias(hosts: Hosts, alias: string, collection: string): Promise<void> {
  await hosts.json('PUT', escaped`/aliases/${alias}`, { json: { collection_name: collection } });
  await hosts.untilShown(async () => (await inspect(hosts, alias))?.physicalName === collection);
}

export function allCollections(hosts: Hosts): Promise<JsonObject[]> {
  return hosts.json('GET', '/collections');
}

export async function allAliases(hosts: Hosts): Promise<CollectionAliasSchema[]> {
  return (await hosts.json<CollectionAliasesResponseSchema>('GET', '/aliases')).aliases;
}

/** An alias outlives its collection. Those that reached an earlier one of this name are given to the new one. */
export async function takeOverAliases(hosts: Hosts, name: string, collection: string): Promise<void> {
  for (const { name: alias, collection_name: earlier } of await allAliases(hosts)) {
    if (alias === name || logicalName(earlier) !== name) continue;
    if ((await inspect(hosts, earlier))?.physicalName !== earlier) await pointAlias(hosts, alias, collection);
  }
  await pointAlias(hosts, name, collection);
}

export async function alteredFields(hosts: Hosts, name: string): Promise<AlteredFields> {
  const fields = [...fieldsByName((await requireCollection(hosts, name)).mapping)]
    .filter(([, { store, embed }]) => store === false || embed)
    .map(([field]) => field.replaceAll('.*', '*'));
  return fields.length > 0 ? fields : undefined;
}

export async function extend(hosts: Hosts, plan: IndexPlan, { physicalName }: ExistingIndex): Promise<void> {
  // Read again, since adding a field that an earlier attempt added is an error.
  const differences = assertCompatible('typesense', plan, await requireCollection(hosts, physicalName));
  const wanted = fieldsByName(plan.mapping);
  const fields = differences
    .filter(({ change }) => change === 'added')
    // Optional, since the stored documents lack the new field.
    .map(({ path }) => ({ ...wanted.get(path), optional: true }));
  if (fields.length > 0) await hosts.json('PATCH', escaped`/collections/${physicalName}`, { json: { fields } });
}

export async function clear(hosts: Hosts, name: string): Promise<void> {
  await onIndex(ENGINE, name, hosts.json('DELETE', escaped`/collections/${name}/documents?truncate=true`));
  await hosts.untilShown(async () => !(await inspect(hosts, name))?.documents);
}

/** Only for a collection's own name: given an alias, Typesense drops what the alias points at. */
export async function dropCollection(hosts: Hosts, physicalName: string): Promise<void> {
  const dropped = await unless([404], hosts.json<JsonObject>('DELETE', escaped`/collections/${physicalName}`));
  if (dropped) await dropSynonymSet(hosts, dropped);
}

/** Drops the collection that a name reaches, and the alias, which would outlive it. */
export async function drop(hosts: Hosts, name: string): Promise<void> {
  const found = await inspect(hosts, name);
  if (found) await dropCollection(hosts, found.physicalName);
  await unless([404], hosts.json('DELETE', escaped`/aliases/${name}`));
}

export async function planSwap(hosts: Hosts, name: string, incoming: string): Promise<Swap> {
  await requireCollection(hosts, incoming);
  return aliasSwap(name, incoming, (await inspect(hosts, name))?.physicalName);
}

export async function activate(hosts: Hosts, { name, incoming }: Swap): Promise<void> {
  const live = (await inspect(hosts, name))?.physicalName;
  if (live === incoming) return;
  await requireCollection(hosts, incoming);
  if (live !== undefined) {
    // Every alias of the old collection moves, so that none is left behind with it.
    const others = (await allAliases(hosts)).filter((alias) => alias.collection_name === live && alias.name !== name);
    for (const alias of others) await pointAlias(hosts, alias.name, incoming);
    // An alias cannot take the name of a collection, so an adopted one must go first: the one swap with a gap.
    if (live === name) await dropCollection(hosts, name);
  }
  await pointAlias(hosts, name, incoming);
}

export async function discard(hosts: Hosts, name: string, beside: string): Promise<void> {
  await pause(SEARCH_GRACE_MS, hosts.current.closed);
  if ((await inspect(hosts, name))?.physicalName !== beside) await dropCollection(hosts, beside);
}

export async function dropLeftovers(hosts: Hosts, name: string, keep: string[]): Promise<void> {
  const names = (await allCollections(hosts)).map((collection) => String(collection.name));
  const live = await unless([404], hosts.json<CollectionAliasSchema>('GET', escaped`/aliases/${name}`));
  for (const leftover of leftovers(name, names, [...keep, live?.collection_name]))
    await dropCollection(hosts, leftover);
}

export async function list(hosts: Hosts): Promise<string[]> {
  const collections = await hosts.json<CollectionSchema[]>('GET', '/collections');
  const aliases = (await unless([401], allAliases(hosts))) ?? [];
  const hidden = aliases.map((alias) => alias.collection_name);
  return [...aliases, ...collections]
    .map(({ name }) => name)
    .filter((name) => !hidden.includes(name) && !isPhysicalName(name));
}
