import type { EngineType } from '../connections/connection';
import type { Pipeline } from '../definition/pipeline';
import type { Json, JsonObject } from '../definition/primitives';
import { enabledEntries } from '../definition/variants';
import type { Path } from '../errors';
import { engineOf } from './engine-of';
import { indexTargets } from './index-targets';
import { isJsonObject } from './merge-json';
import { optionsOf, secretsIn, type Reference } from './option-secrets';

/** One place to which a reference's value goes. */
export interface SecretUse {
  reference: Reference;
  /** The dotted name of the option. */
  option: string;
  /** Equal for two uses only if the same value goes to the same server, with the same settings around it. */
  identity: string;
}

/** These shape the text that an embedder is sent, and not where it is sent. */
const HARMLESS = /^(documentTemplate|documentTemplateMaxBytes|indexing_prefix|query_prefix)$/;

/**
 * Both as written and as sent, since the options of entries that share an index are merged: one entry could otherwise
 * give an address to the key of another. `engines` has the destinations' connections, by name.
 */
export function secretUses(pipeline: Pipeline, engines: Map<string, { id: string; type: EngineType }>): SecretUse[] {
  const written = pipeline.indexes.flatMap(optionsOf).flatMap(({ options, path }) => usesIn(options, path.at(-1)));
  const sent = pipeline.destinations.flatMap((destination) => {
    const engine = engines.get(destination.connection);
    if (!engine) return [];
    const { targets } = indexTargets(enabledEntries(pipeline), destination, {
      type: engine.type,
      prefix: pipeline.source,
    });
    return targets.flatMap((target) => usesIn(engineOf(engine.type).plan(target).mapping, engine.id));
  });
  return [...written, ...sent];
}

function usesIn(mapping: JsonObject, receiver: unknown): SecretUse[] {
  const references = secretsIn(mapping).flatMap(({ path, value }) =>
    typeof value === 'string' ? [] : [{ reference: value, path: undotted(path) }],
  );
  const leaves = references.length > 0 ? leavesOf(mapping, []) : [];
  return references.map(({ reference, path }) => {
    const holder = holderOf(path);
    const around = leaves
      .filter(([at]) => holder.every((key, step) => key === at[step]) && !HARMLESS.test(`${at[holder.length]}`))
      .map(([at, value]) => JSON.stringify([at.slice(holder.length), value]))
      .sort();
    const option = path.filter((key) => typeof key === 'string').join('.');
    return { reference, option, identity: JSON.stringify([receiver, reference, option, around]) };
  });
}

/** The embedder, model or connector that a secret belongs to. One that stands alone among the settings has none. */
function holderOf(path: Path): Path {
  if (path.includes('embedders')) return path.slice(0, path.indexOf('embedders') + 2);
  if (path.includes('model_config')) return path.slice(0, path.indexOf('model_config') + 1);
  const parent = path.slice(0, /^(headers|credentials?)$/.test(`${path.at(-2)}`) ? -2 : -1);
  return parent.join() === 'settings' ? path : parent;
}

function undotted(path: Path): Path {
  return path.flatMap((key): Path => (typeof key === 'string' ? key.split('.') : [key]));
}

function leavesOf(value: Json, path: Path): [Path, Json][] {
  if (Array.isArray(value)) return value.flatMap((item, at) => leavesOf(item, [...path, at]));
  if (!isJsonObject(value)) return [[undotted(path), value]];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
}
