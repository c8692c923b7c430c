import type { ExistingIndex } from '@/lib/model/engines/definition';
import { objectAt } from '@/lib/model/engines/merge-json';
import { IndexloomError } from '@/lib/model/errors';
import type { JsonObject } from '@/lib/model/primitives';
import { EngineRefusal, onIndex, refusedWith, unless } from '../failures';
import { leftovers, physicalPrefix } from '../physical-name';
import { ENGINE, type OpenSearchApi } from './api';

/** Few enough to be deleted well within a request's time. */
const CLEARED_AT_ONCE = 20_000;

export interface FoundIndex {
  physicalName: string;
  aliases: JsonObject;
  settings: JsonObject;
  mappings: JsonObject;
}

/** The one index that a name stands for. */
export async function findIndex({ client }: OpenSearchApi, name: string): Promise<FoundIndex | undefined> {
  const reply = await unless([404], client.indices.get({ index: name, flat_settings: true }));
  const [first, ...others] = Object.entries((reply?.body ?? {}) as Record<string, JsonObject>);
  if (!first) return undefined;
  if (others.length > 0) {
    throw new IndexloomError('ambiguous_index', `"${name}" stands for ${others.length + 1} indexes in OpenSearch.`, {
      remedy: 'Point the alias at one index, or give the entry another `index`.',
    });
  }
  const [physicalName, index] = first;
  return {
    physicalName,
    aliases: objectAt(index, 'aliases'),
    settings: objectAt(index, 'settings'),
    mappings: objectAt(index, 'mappings'),
  };
}

export async function inspect(api: OpenSearchApi, name: string): Promise<ExistingIndex | undefined> {
  const found = await findIndex(api, name);
  if (!found) return undefined;
  const { physicalName, settings, mappings } = found;
  return { physicalName, documents: await count(api, name), mapping: { settings, mappings } };
}

/** Refreshes first, since a count leaves out what was written after the last refresh. */
export async function count({ client }: OpenSearchApi, name: string): Promise<number> {
  await onIndex(ENGINE, name, client.indices.refresh({ index: name }));
  return (await onIndex(ENGINE, name, client.count({ index: name }))).body.count;
}

export async function createIndex({ client }: OpenSearchApi, physicalName: string, body: JsonObject): Promise<void> {
  try {
    await client.indices.create({ index: physicalName, body });
  } catch (error) {
    // The name is this generation's alone, so an earlier attempt made it.
    if (!refusedWith(error, 400) || error.words.code !== 'resource_already_exists_exception') throw explained(error);
  }
}

/** Puts the server's refusal of a vector in plain words. */
export function explained(error: unknown): unknown {
  if (!(error instanceof EngineRefusal) || !/unknown setting \[index\.knn\]|type \[knn_vector\]/.test(error.message))
    return error;
  return new IndexloomError(
    'missing_plugin',
    'A `vector` field needs the k-NN plugin, which this OpenSearch server lacks.',
    {
      remedy: 'Install opensearch-knn on every node, or map the column as an array of `float`.',
      cause: error,
    },
  );
}

export async function clear(api: OpenSearchApi, name: string): Promise<void> {
  const body = { query: { match_all: {} } };
  while ((await count(api, name)) > 0) {
    const { body: reply } = await api.client.deleteByQuery({
      index: name,
      body,
      conflicts: 'proceed',
      max_docs: CLEARED_AT_ONCE,
      scroll_size: 5000,
    });
    if ('deleted' in reply && reply.deleted === 0 && !reply.version_conflicts) return;
  }
}

export async function dropIndex({ client }: OpenSearchApi, physicalName: string): Promise<void> {
  await unless([404], client.indices.delete({ index: physicalName }));
}

export async function drop(api: OpenSearchApi, name: string): Promise<void> {
  const found = await findIndex(api, name);
  if (found) await dropIndex(api, found.physicalName);
}

export async function dropLeftovers(api: OpenSearchApi, name: string, keep: string[]): Promise<void> {
  const { body } = await api.client.indices.getAlias({ index: `${physicalPrefix(name)}*` });
  const live = Object.entries(body).find(([, index]) => Object.hasOwn(index.aliases ?? {}, name))?.[0];
  for (const leftover of leftovers(name, Object.keys(body), [...keep, live])) await dropIndex(api, leftover);
}
