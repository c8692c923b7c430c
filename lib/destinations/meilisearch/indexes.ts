import type { ExistingIndex } from '@/lib/model/engines/definition';
import { objectAt } from '@/lib/model/engines/merge-json';
import { PassingError } from '@/lib/model/errors';
import type { JsonObject } from '@/lib/model/primitives';
import { onIndex } from '../failures';
import { leftovers } from '../physical-name';
import { ENGINE, findIndex, type MeilisearchApi } from './api';

const INDEXES_A_PAGE = 1000;

export async function inspect(api: MeilisearchApi, name: string): Promise<ExistingIndex | undefined> {
  const index = await findIndex(api, name);
  if (!index) return undefined;
  const settings = await onIndex(ENGINE, name, readSettings(api, name));
  return {
    physicalName: name,
    documents: await count(api, name),
    mapping: { primaryKey: index.primaryKey ?? null, settings },
  };
}

export function readSettings({ ask }: MeilisearchApi, name: string): Promise<JsonObject> {
  return ask((client) => client.index(name).getSettings()) as Promise<JsonObject>;
}

/** From the documents themselves: an index's statistics are updated only after its task has finished. */
export async function count({ ask }: MeilisearchApi, name: string): Promise<number> {
  const page = ask((client) => client.index(name).getDocuments({ limit: 0 }));
  return (await onIndex(ENGINE, name, page)).total;
}

export async function create(api: MeilisearchApi, name: string, mapping: JsonObject): Promise<void> {
  const { ask, tasks } = api;
  const settings = objectAt(mapping, 'settings');
  await tasks.succeeded(
    ask((client) => client.createIndex(name, { primaryKey: String(mapping.primaryKey) })),
    'index_already_exists',
  );
  if (Object.keys(settings).length === 0) return;
  try {
    await tasks.succeeded(ask((client) => client.index(name).updateSettings(settings)));
  } catch (error) {
    // An existing index's settings are never changed, so an empty one left here would stay without them.
    if (!(error instanceof PassingError) && (await count(api, name)) === 0) await drop(api, name);
    throw error;
  }
}

export async function clear({ ask, tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.succeeded(ask((client) => client.index(name).deleteAllDocuments()));
}

export async function drop({ ask, tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.succeeded(
    ask((client) => client.deleteIndex(name)),
    'index_not_found',
  );
}

export async function dropLeftovers(api: MeilisearchApi, name: string, keep: string[]): Promise<void> {
  const names: string[] = [];
  for (let offset = 0; offset === names.length; offset += INDEXES_A_PAGE) {
    const { results } = await api.ask((client) => client.getRawIndexes({ offset, limit: INDEXES_A_PAGE }));
    names.push(...results.map(({ uid }) => uid));
  }
  for (const leftover of leftovers(name, names, keep)) await drop(api, leftover);
}
