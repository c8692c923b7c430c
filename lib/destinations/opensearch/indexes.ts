import type { API } from '@opensearch-project/opensearch';
import { isEqual, omit, uniq } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { objectAt } from '@/lib/model/engines/merge-json';
import { withTermLimits } from '@/lib/model/engines/opensearch/term-limits';
import { IndexloomError } from '@/lib/model/errors';
import { EngineRefusal, indexMissing, onIndex, refusedWith, unless } from '../failures';
import { isPhysicalName, leftovers, physicalPrefix } from '../physical-name';
import { escaped } from '../request';
import type { Cluster } from './api';

/** Few enough to be deleted well within a request's time. */
const CLEARED_AT_ONCE = 20_000;

const USUAL_REFRESH_MS = 1000;
const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export interface FoundIndex {
  physicalName: string;
  aliases: JsonObject;
  settings: JsonObject;
  mappings: JsonObject;
}

/** The one index that a name stands for. */
export async function findIndex(wire: Cluster, name: string): Promise<FoundIndex | undefined> {
  const request = wire.json<Record<string, JsonObject>>('GET', escaped`/${name}`, { query: { flat_settings: true } });
  const [first, ...others] = Object.entries((await unless([404], request)) ?? {});
  if (!first) return undefined;
  if (others.length > 0) {
    throw new IndexloomError(
      'ambiguous_index',
      `"${name}" stands for ${others.length + 1} indexes in ${wire.engine}.`,
      {
        remedy: 'Point the alias at one index, or give the entry another `index`.',
      },
    );
  }
  const [physicalName, index] = first;
  return {
    physicalName,
    aliases: objectAt(index, 'aliases'),
    settings: objectAt(index, 'settings'),
    mappings: objectAt(index, 'mappings'),
  };
}

export async function requireIndex(wire: Cluster, name: string): Promise<FoundIndex> {
  const found = await findIndex(wire, name);
  if (!found) throw indexMissing(wire.engine, name);
  return found;
}

export async function inspect(
  wire: Cluster,
  name: string,
  { gently = false } = {},
): Promise<ExistingIndex | undefined> {
  const found = await findIndex(wire, name);
  if (!found) return undefined;
  const { physicalName, settings, mappings } = found;
  const intervalMs = refreshIntervalMs(settings);
  const lags = gently && intervalMs > USUAL_REFRESH_MS && wire.quietMs(name) < intervalMs + USUAL_REFRESH_MS;
  const documents = await (gently ? countSearchable(wire, name) : count(wire, name));
  return { physicalName, documents, ...(lags && { countLags: true }), mapping: { settings, mappings } };
}

function refreshIntervalMs({ 'index.refresh_interval': interval }: JsonObject): number {
  const [, amount, unit = ''] = /^([\d.]+)([a-z]*)$/.exec(String(interval)) ?? [];
  if (amount) return Number(amount) * (UNITS_MS[unit] ?? 0);
  return interval === '-1' ? Infinity : USUAL_REFRESH_MS;
}

/** Refreshes first, since a count leaves out what was written after the last refresh. */
export async function count(wire: Cluster, name: string): Promise<number> {
  await onIndex(wire.engine, name, wire.json('GET', escaped`/${name}/_refresh`));
  return countSearchable(wire, name);
}

async function countSearchable(wire: Cluster, name: string): Promise<number> {
  return (await onIndex(wire.engine, name, wire.json<API.Count_ResponseBody>('GET', escaped`/${name}/_count`))).count;
}

/** `thrifty` has settings that only save work. They give way where the cluster has a rule against them. */
export async function createIndex(
  wire: Cluster,
  physicalName: string,
  body: JsonObject,
  thrifty: JsonObject = {},
): Promise<void> {
  const own = objectAt(body, 'settings');
  try {
    await wire.json('PUT', escaped`/${physicalName}`, {
      json: withTermLimits({ ...body, settings: { ...own, ...thrifty } }),
    });
  } catch (error) {
    if (!refusedWith(error, 400)) throw error;
    // No other generation has this name, so an index that exists was made by an earlier attempt.
    if (error.words.code === 'resource_already_exists_exception') return;
    const allowed = allowedBy(error.words.message, own, thrifty);
    if (isEqual(allowed, thrifty)) throw explained(error);
    await createIndex(wire, physicalName, body, allowed);
  }
}

/** A cluster that balances its zones wants a copy in each, and Elasticsearch Serverless decides for itself. */
function allowedBy(refusal: string, own: JsonObject, thrifty: JsonObject): JsonObject {
  const zones = /awareness attributes \[(\d+)\]/.exec(refusal)?.[1];
  if (zones) return { ...thrifty, number_of_replicas: own.number_of_replicas ?? Number(zones) - 1 };
  return refusal.includes('serverless mode') ? omit(thrifty, ['number_of_shards', 'number_of_replicas']) : thrifty;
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

export async function clear(wire: Cluster, name: string): Promise<void> {
  while ((await count(wire, name)) > 0) {
    const reply = await wire.json<API.DeleteByQuery_ResponseBody>('POST', escaped`/${name}/_delete_by_query`, {
      query: { conflicts: 'proceed', max_docs: CLEARED_AT_ONCE, scroll_size: 5000 },
      json: { query: { match_all: {} } },
    });
    if ('deleted' in reply && reply.deleted === 0 && !reply.version_conflicts) return;
  }
}

export async function dropIndex(wire: Cluster, physicalName: string): Promise<void> {
  await unless([404], wire.json('DELETE', escaped`/${physicalName}`));
}

export async function drop(wire: Cluster, name: string): Promise<void> {
  const found = await findIndex(wire, name);
  if (found) await dropIndex(wire, found.physicalName);
}

export async function dropLeftovers(wire: Cluster, name: string, keep: string[]): Promise<void> {
  const body = await wire.json<API.Indices_GetAlias_ResponseBody>('GET', escaped`/${physicalPrefix(name)}*/_alias`);
  const live = Object.entries(body).find(([, index]) => Object.hasOwn(index.aliases ?? {}, name))?.[0];
  for (const leftover of leftovers(name, Object.keys(body), [...keep, live])) await dropIndex(wire, leftover);
}

export async function list(wire: Cluster): Promise<string[]> {
  const indexes = await wire.json<API.Indices_GetAlias_ResponseBody>('GET', '/_alias');
  const names = Object.entries(indexes).flatMap(([name, { aliases = {} }]) =>
    Object.keys(aliases).length > 0 ? Object.keys(aliases) : name,
  );
  return uniq(names).filter((name) => !name.startsWith('.') && !isPhysicalName(name));
}
