import { isEqual } from 'es-toolkit';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { isJsonObject, mergeJson, objectAt } from '@/lib/model/engines/merge-json';
import { IndexloomError } from '@/lib/model/errors';
import type { Json, JsonObject } from '@/lib/model/primitives';
import { unless } from '../failures';
import type { Writer } from '../writer';
import type { MeilisearchApi } from './api';
import { create, readSettings } from './indexes';

export async function createStaging(
  api: MeilisearchApi,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<void> {
  const present = carryOver && (await unless([404], readSettings(api, plan.name)));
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
