import { pickBy } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { isJsonObject, mergeJson, objectAt } from '@/lib/model/engines/merge-json';
import { sameBesidesSecrets, secretsIn } from '@/lib/model/engines/option-secrets';
import { IndexloomError } from '@/lib/model/errors';
import { unless } from '../failures';
import type { Writer } from '../writer';
import type { MeilisearchApi } from './api';
import { create, readSettings } from './indexes';

export async function createStaging(
  api: MeilisearchApi,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<string[]> {
  const present = carryOver && (await unless([404], readSettings(api, plan.name)));
  const written = objectAt(carryOver?.written ?? {}, 'settings');
  const kept = present ? handMade(present, written) : {};
  const mapped = objectAt(objectAt(plan.mapping, 'settings'), 'embedders');
  if (kept.embedders) {
    // An embedder is one unit: the defaults that the server filled in fit only the source that it had then. One that
    // the mapping gives no source, as when it only adds the key, completes the one that was made in the engine.
    const stays = (name: string): boolean =>
      !objectAt(mapped, name).source &&
      (name in mapped
        ? !objectAt(objectAt(written, 'embedders'), name).source
        : !(name in objectAt(written, 'embedders')));
    kept.embedders = pickBy(objectAt(kept, 'embedders'), (_, name) => stays(name)) as JsonObject;
  }
  assertKeysCarry(plan.name, objectAt(kept, 'embedders'), objectAt(present ?? {}, 'embedders'), mapped);
  await create(api, stagingName, mergeJson({ settings: kept }, plan.mapping));
  return [];
}

/** The settings that Indexloom did not write, or that someone has changed since. */
function handMade(present: JsonObject, written: JsonObject): JsonObject {
  const sorted = (value: Json): Json => (Array.isArray(value) ? value.toSorted() : value);
  return Object.fromEntries(
    Object.entries(present).flatMap(([key, value]): [string, Json][] => {
      const wrote = Object.hasOwn(written, key) ? written[key] : undefined;
      if (wrote === undefined) return [[key, value]];
      if (sameBesidesSecrets(sorted(value), sorted(wrote))) return [];
      return [[key, isJsonObject(value) && isJsonObject(wrote) ? handMade(value, wrote) : value]];
    }),
  );
}

/**
 * Meilisearch shows only the start of an embedder's key, so a copy of the setting would not work. It shows headers in
 * full, and those must not follow the embedder to an address that the mapping has changed.
 */
function assertKeysCarry(index: string, kept: JsonObject, present: JsonObject, mapped: JsonObject): void {
  for (const name of Object.keys(kept)) {
    const [own, wanted] = [objectAt(kept, name), objectAt(mapped, name)];
    const moves = wanted.url !== undefined && wanted.url !== objectAt(present, name).url;
    const headers = pickBy(objectAt(own, 'headers'), (_, header) => !(header in objectAt(wanted, 'headers')));
    const fault =
      own.apiKey && !wanted.apiKey
        ? 'a key that Meilisearch does not reveal'
        : moves &&
          secretsIn({ headers: headers as JsonObject }).length > 0 &&
          'headers that were set for another address';
    if (!fault) continue;
    throw new IndexloomError(
      'hidden_setting',
      `The embedder "${name}" of "${index}" has ${fault}, so it cannot carry over.`,
      {
        remedy: `Give it in the entry's options, under settings.embedders.${name}, as { env: NAME }.`,
      },
    );
  }
}
