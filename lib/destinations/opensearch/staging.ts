import { omit } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { pathMatcher } from '@/lib/model/engines/comparable';
import { mergeJson, objectAt } from '@/lib/model/engines/merge-json';
import { asText, flatProperties } from '@/lib/model/engines/opensearch/diff';
import { flatSettings, mergeSettings } from '@/lib/model/engines/opensearch/settings';
import { sameBesidesSecrets } from '@/lib/model/engines/option-secrets';
import { escaped } from '../request';
import type { Writer, WriteTarget } from '../writer';
import { pipelineOutputs } from './alterations';
import { writeAlias, type Cluster } from './api';
import { count, createIndex, findIndex, requireIndex, type FoundIndex } from './indexes';

const WHILE_LOADING = { refresh_interval: '-1', number_of_replicas: 0 };

/** Settings that describe one index's own history or state, which another cannot be given. */
const NOT_CARRIED =
  /^(uuid|creation_date|provided_name|version\.|history\.|resize\.|shrink\.|blocks\.|verified_before_close|remote_store\.|routing\.allocation\.initial_recovery\.|replication\.type)/;

export async function createStaging(
  wire: Cluster,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<string[]> {
  const present = carryOver && (await findIndex(wire, plan.name));
  const settings = mergeSettings(
    present && handMade(present, carryOver.written ?? {}),
    objectAt(plan.mapping, 'settings'),
  );
  // Kept with the index, so that whichever worker finishes the load can restore them. Null means the default.
  const restore = {
    refresh_interval: settings.refresh_interval ?? null,
    number_of_replicas: settings.number_of_replicas ?? null,
  };
  const wanted = objectAt(plan.mapping, 'mappings');
  const made = present && (await pipelineOutputs(wire, settings, plan.destination));
  const outputs = made && outputFields(present.mappings, made, wanted, objectAt(carryOver.written ?? {}, 'mappings'));
  const mappings = mergeJson(outputs, wanted, { _meta: { indexloom: { restore: JSON.stringify(restore) } } });
  await createIndex(
    wire,
    stagingName,
    { settings, mappings, aliases: { [writeAlias(stagingName)]: {} } },
    WHILE_LOADING,
  );
  return [];
}

/** The mappings that were made in the engine for what an ingest pipeline writes. A strict index needs them. */
function outputFields(present: JsonObject, made: string[], wanted: JsonObject, written: JsonObject): JsonObject {
  const [ours, formerlyOurs, isMade] = [flatProperties(wanted), flatProperties(written), pathMatcher(made)];
  function below(parent: JsonObject, prefix: string): JsonObject {
    const properties = objectAt(parent, 'properties');
    const kept = Object.keys(properties).flatMap((name): [string, JsonObject][] => {
      const [path, field] = [prefix + name, objectAt(properties, name)];
      const own = ours.get(path);
      if (own) {
        const inner = ['object', 'nested'].includes(String(own.type)) && !own.dynamic ? below(field, `${path}.`) : {};
        return inner.properties ? [[name, inner]] : [];
      }
      const isOutput = isMade(path) || made.some((one) => one.startsWith(`${path}.`));
      return isOutput && !formerlyOurs.has(path) ? [[name, field]] : [];
    });
    return kept.length > 0 ? { properties: Object.fromEntries(kept) } : {};
  }
  return below(present, '');
}

/** The settings that Indexloom did not write, or that someone has changed since. */
function handMade(present: FoundIndex, written: JsonObject): JsonObject {
  const ours = flatSettings(objectAt(written, 'settings'));
  return Object.fromEntries(
    [...flatSettings(present.settings)].filter(([name, value]) => {
      const wrote = ours.get(name);
      return !NOT_CARRIED.test(name) && (wrote === undefined || !sameBesidesSecrets(asText(wrote), asText(value)));
    }),
  );
}

export async function refresh(wire: Cluster, { name, staging }: WriteTarget): Promise<number> {
  if (staging) await endLoading(wire, await requireIndex(wire, name));
  return count(wire, name);
}

async function endLoading(wire: Cluster, { physicalName, mappings, settings }: FoundIndex): Promise<void> {
  const { restore } = objectAt(objectAt(mappings, '_meta'), 'indexloom');
  // An index that has served may have been given other values since.
  if (typeof restore !== 'string' || settings['index.refresh_interval'] !== WHILE_LOADING.refresh_interval) return;
  // Where the cluster would not do without replicas, the index has had its own all along.
  const kept = settings['index.number_of_replicas'] === '0' ? [] : ['number_of_replicas'];
  const index = omit(JSON.parse(restore) as JsonObject, kept);
  await wire.json('PUT', escaped`/${physicalName}/_settings`, { json: { index } });
}
