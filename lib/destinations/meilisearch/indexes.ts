import { isEqual, pickBy, union } from 'es-toolkit';
import type { IndexObject, ResourceResults } from 'meilisearch';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { isJsonObject, objectAt } from '@/lib/model/engines/merge-json';
import { isReference } from '@/lib/model/engines/option-secrets';
import { PassingError } from '@/lib/model/errors';
import { onIndex } from '../failures';
import { leftovers } from '../physical-name';
import { escaped } from '../request';
import { ENGINE, findIndex, type MeilisearchApi } from './api';
import { assertNoLargeIntegers } from './large-integers';

const INDEXES_A_PAGE = 1000;

export async function inspect(api: MeilisearchApi, name: string): Promise<ExistingIndex | undefined> {
  const index = await findIndex(api, name);
  if (!index) return undefined;
  const settings = await onIndex(ENGINE, name, readSettings(api, name));
  return {
    physicalName: name,
    mark: index.createdAt,
    documents: await count(api, name),
    mapping: { primaryKey: index.primaryKey ?? null, settings },
  };
}

export function readSettings({ wire }: MeilisearchApi, name: string): Promise<JsonObject> {
  return wire.json('GET', escaped`/indexes/${name}/settings`);
}

/** From the documents themselves: an index's statistics are updated only after its task has finished. */
export async function count({ wire }: MeilisearchApi, name: string): Promise<number> {
  const page = wire.json<ResourceResults<[]>>('GET', escaped`/indexes/${name}/documents?limit=0`);
  return (await onIndex(ENGINE, name, page)).total;
}

export async function create(api: MeilisearchApi, name: string, mapping: JsonObject): Promise<void> {
  const settings = objectAt(mapping, 'settings');
  const json = { uid: name, primaryKey: String(mapping.primaryKey) };
  await api.tasks.run(['POST', '/indexes', { json }], 'index_already_exists');
  if (Object.keys(settings).length === 0) return;
  try {
    await api.tasks.run(['PATCH', escaped`/indexes/${name}/settings`, { json: settings }]);
  } catch (error) {
    // An existing index's settings are never changed, so an empty one left here would stay without them.
    if (!(error instanceof PassingError) && (await count(api, name)) === 0) await drop(api, name);
    throw error;
  }
}

export async function restoreSettings(
  { tasks }: MeilisearchApi,
  { name, mapping }: IndexPlan,
  paths: string[],
): Promise<void> {
  const json = pickBy(objectAt(mapping, 'settings'), (_, key) => paths.some((path) => path.split('.')[1] === key));
  if (Object.keys(json).length > 0) await tasks.run(['PATCH', escaped`/indexes/${name}/settings`, { json }]);
}

export async function clear({ tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.run(['DELETE', escaped`/indexes/${name}/documents`]);
}

export async function drop({ tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.run(['DELETE', escaped`/indexes/${name}`], 'index_not_found');
}

export async function allIndexes(api: MeilisearchApi): Promise<string[]> {
  const names: string[] = [];
  for (let offset = 0; offset === names.length; offset += INDEXES_A_PAGE) {
    const query = { offset, limit: INDEXES_A_PAGE };
    const { results } = await api.wire.json<ResourceResults<IndexObject[]>>('GET', '/indexes', { query });
    names.push(...results.map(({ uid }) => uid));
  }
  return names;
}

export async function dropLeftovers(api: MeilisearchApi, name: string, keep: string[]): Promise<void> {
  for (const leftover of leftovers(name, await allIndexes(api), keep)) await drop(api, leftover);
}

export async function tune(api: MeilisearchApi, from: IndexPlan, to: IndexPlan): Promise<void> {
  // With the key always there, the mapping's last embedder is removed by name, and those of others stay.
  const settingsOf = ({ mapping }: IndexPlan): JsonObject => ({ embedders: {}, ...objectAt(mapping, 'settings') });
  const json = settingsPatch(settingsOf(from), settingsOf(to));
  if (Object.keys(json).length > 0) await api.tasks.run(['PATCH', escaped`/indexes/${to.name}/settings`, { json }]);
  // Taking settings back leaves the entries as they are, and must not fail.
  if (!isEqual(from.entries, to.entries)) await assertNoLargeIntegers(api, from, to);
}

/** Meilisearch merges a patch into most objects, so a key that has gone must be sent as null. Synonyms it replaces. */
function settingsPatch(from: JsonObject, to: JsonObject): JsonObject {
  const changed = union(Object.keys(from), Object.keys(to)).filter((key) => !isEqual(from[key], to[key]));
  return Object.fromEntries(
    changed.map((key) => {
      const [before, after = null] = [from[key], to[key]];
      const merges = key !== 'synonyms' && isJsonObject(before) && !isReference(before);
      if (merges && isJsonObject(after)) return [key, { ...after, ...settingsPatch(before, after) }];
      return [key, after];
    }),
  );
}
