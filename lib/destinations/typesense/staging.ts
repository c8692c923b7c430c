import { pick, pickBy } from 'es-toolkit';
import { sameBesidesSecrets } from '@/lib/model/engines/option-secrets';
import { fieldsByName, isBelowObject } from '@/lib/model/engines/typesense/diff';
import type { JsonObject } from '@/lib/model/primitives';
import { unless } from '../failures';
import type { Writer } from '../writer';
import type { TypesenseApi } from './api';
import { createCollection, inspect } from './collections';

const CARRIED = ['token_separators', 'symbols_to_index', 'metadata', 'synonym_sets', 'curation_sets'];

export async function createStaging(
  api: TypesenseApi,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<void> {
  const present = carryOver && (await inspect(api, plan.name));
  if (!present) return createCollection(api, stagingName, plan.mapping);
  const written = carryOver.written ?? {};
  const kept = pickBy(pick(present.mapping, CARRIED), (value, key) => !sameBesidesSecrets(value, written[key]));
  const wanted = fieldsByName(plan.mapping);
  const added = carryOver.written
    ? handMadeFields(present.mapping, written).filter(({ name }) => !wanted.has(String(name)))
    : [];
  const sorting = wanted.get(String(present.mapping.default_sorting_field));
  const keepsSorting = sorting && !sorting.optional && sorting.name !== written.default_sorting_field;
  await createCollection(api, stagingName, {
    ...(kept as JsonObject),
    ...(keepsSorting && { default_sorting_field: String(sorting.name) }),
    ...plan.mapping,
    fields: [...wanted.values(), ...added],
  });
  for (const kind of ['synonyms', 'overrides'] as const) await copyRules(api, kind, present.physicalName, stagingName);
}

/** Those that need nothing from the mapping: optional ones, and embeddings that Typesense computes. */
function handMadeFields(present: JsonObject, written: JsonObject): JsonObject[] {
  const [ours, all] = [fieldsByName(written), fieldsByName(present)];
  return [...all]
    .filter(([name, field]) => !ours.has(name) && !isBelowObject(name, all) && (field.optional || field.embed))
    .map(([, field]) => field);
}

/** Up to version 29 they belong to a collection. Later ones answer 404, and name sets of them in the schema. */
async function copyRules(
  { hosts }: TypesenseApi,
  kind: 'synonyms' | 'overrides',
  from: string,
  to: string,
): Promise<void> {
  const path = (name: string): string => `/collections/${encodeURIComponent(name)}/${kind}`;
  const reply = await unless([404], hosts.json<Record<string, { id: string }[]>>({ method: 'GET', path: path(from) }));
  for (const { id, ...rule } of reply?.[kind] ?? []) {
    await hosts.text({ method: 'PUT', path: `${path(to)}/${encodeURIComponent(id)}`, body: JSON.stringify(rule) });
  }
}
