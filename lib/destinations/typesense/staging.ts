import { pick, pickBy } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { sameBesidesSecrets } from '@/lib/model/engines/option-secrets';
import { fieldsByName, isBelowObject } from '@/lib/model/engines/typesense/diff';
import { unless } from '../failures';
import { escaped } from '../request';
import type { Writer } from '../writer';
import { createCollection, inspect } from './collections';
import type { Hosts } from './hosts';
import { isOwnRule, linkedSets } from './synonyms';

const CARRIED = ['token_separators', 'symbols_to_index', 'metadata', 'synonym_sets', 'curation_sets'];

export async function createStaging(
  hosts: Hosts,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<void> {
  const present = carryOver && (await inspect(hosts, plan.name));
  if (!present) return createCollection(hosts, stagingName, plan.mapping);
  const written = carryOver.written ?? {};
  const kept = pickBy(pick(present.mapping, CARRIED), (value, key) => !sameBesidesSecrets(value, written[key]));
  if (kept.synonym_sets) kept.synonym_sets = linkedSets(present.mapping).filter((set) => !isOwnRule(set));
  const wanted = fieldsByName(plan.mapping);
  const added = carryOver.written
    ? handMadeFields(present.mapping, written).filter(({ name }) => !wanted.has(String(name)))
    : [];
  const sorting = wanted.get(String(present.mapping.default_sorting_field));
  const keepsSorting = sorting && !sorting.optional && sorting.name !== written.default_sorting_field;
  await createCollection(hosts, stagingName, {
    ...(kept as JsonObject),
    ...(keepsSorting && { default_sorting_field: String(sorting.name) }),
    ...plan.mapping,
    fields: [...wanted.values(), ...added],
  });
  for (const kind of ['synonyms', 'overrides'] as const)
    await copyRules(hosts, kind, present.physicalName, stagingName);
}

/** Fields that someone else added, and that documents need not hold: optional ones, and computed embeddings. */
function handMadeFields(present: JsonObject, written: JsonObject): JsonObject[] {
  const [ours, all] = [fieldsByName(written), fieldsByName(present)];
  return [...all]
    .filter(([name, field]) => !ours.has(name) && !isBelowObject(name, all) && (field.optional || field.embed))
    .map(([, field]) => field);
}

/** Up to version 29 a collection owns its rules. Later versions answer 404, and name sets of rules in the schema. */
async function copyRules(hosts: Hosts, kind: 'synonyms' | 'overrides', from: string, to: string): Promise<void> {
  const rules = hosts.json<Record<string, { id: string }[]>>('GET', escaped`/collections/${from}/${kind}`);
  const reply = await unless([404], rules);
  for (const { id, ...rule } of reply?.[kind] ?? []) {
    if (!isOwnRule(id)) await hosts.text('PUT', escaped`/collections/${to}/${kind}/${id}`, { json: rule });
  }
}
