import { isEqual } from 'es-toolkit';
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { isJsonObject, mergeJson, objectAt } from '@/lib/model/engines/merge-json';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import type { Json, JsonObject } from '@/lib/model/primitives';
import { onIndex, unless } from '../failures';
import { leftovers } from '../physical-name';
import type { Writer } from '../writer';
import { ENGINE, findIndex, type MeilisearchApi } from './api';

const INDEXES_A_PAGE = 1000;

export async function inspect(api: MeilisearchApi, name: string): Promise<ExistingIndex | undefined> {
  const index = await findIndex(api, name);
  if (!index) return undefined;
  const settings = (await onIndex(
    ENGINE,
    name,
    api.ask((client) => client.index(name).getSettings()),
  )) as JsonObject;
  return {
    physicalName: name,
    documents: await count(api, name),
    mapping: { primaryKey: index.primaryKey ?? null, settings },
  };
}

/** From the documents themselves: an index's statistics are updated only after its task has finished. */
export async function count({ ask }: MeilisearchApi, name: string): Promise<number> {
  return (
    await onIndex(
      ENGINE,
      name,
      ask((client) => client.index(name).getDocuments({ limit: 0 })),
    )
  ).total;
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

export async function createStaging(
  api: MeilisearchApi,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<void> {
  const present =
    carryOver &&
    ((await unless(
      [404],
      api.ask((client) => client.index(plan.name).getSettings()),
    )) as JsonObject | undefined);
  const kept = present && handMade(present, objectAt(carryOver.written ?? {}, 'settings'));
  if (kept) assertNoHiddenKeys(plan, kept);
  await create(api, stagingName, mergeJson({ settings: kept ?? {} }, plan.mapping));
}

/** The settings that Indexloom did not write, or that someone has changed since. */
function handMade(present: JsonObject, written: JsonObject): JsonObject {
  const sorted = (value: Json): Json => (Array.isArray(value) ? value.toSorted() : value);
  return Object.fromEntries(
    Object.entries(present).flatMap(([key, value]): [string, Json][] => {
      const wrote = Object.hasOwn(written, key) ? written[key] : undefined;
      if (wrote === undefined) return [[key, value]];
      if (isEqual(sorted(value), sorted(wrote))) return [];
      return [[key, isJsonObject(value) && isJsonObject(wrote) ? handMade(value, wrote) : value]];
    }),
  );
}

/** Meilisearch shows only the start of an embedder's key, so a copy of the setting would not work. */
function assertNoHiddenKeys(plan: IndexPlan, kept: JsonObject): void {
  const [embedders, mapped] = [objectAt(kept, 'embedders'), objectAt(objectAt(plan.mapping, 'settings'), 'embedders')];
  const hidden = Object.keys(embedders).find(
    (name) => objectAt(embedders, name).apiKey && !objectAt(mapped, name).apiKey,
  );
  if (hidden === undefined) return;
  throw new IndexloomError(
    'hidden_setting',
    `The embedder "${hidden}" of "${plan.name}" has a key that Meilisearch does not reveal, so it cannot carry over.`,
    {
      remedy: 'Give Meilisearch that key in its own environment, or load in place with `dataMode: append`.',
    },
  );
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
