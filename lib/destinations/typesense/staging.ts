import { isEqual, omit, pick, pickBy, without } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { sameBesidesSecrets } from '@/lib/model/engines/option-secrets';
import { fieldsByName, isBelowObject, isStarred, modelOf } from '@/lib/model/engines/typesense/diff';
import { IndexloomError } from '@/lib/model/errors';
import { unless } from '../failures';
import { escaped } from '../request';
import type { Writer } from '../writer';
import { createCollection, inspect } from './collections';
import { sourcesOf } from './embeddings';
import type { Hosts } from './hosts';
import { REFERENCE_KEYS } from './references';
import { isOwnRule, linkedSets, withoutDeadSets } from './synonyms';

const CARRIED = ['token_separators', 'symbols_to_index', 'metadata', 'synonym_sets', 'curation_sets'];

/** What can be set by hand on a field that the mapping has too. Each is off or empty by default. */
const CARRIED_BY_FIELD = [
  ...[
    'facet',
    'sort',
    'infix',
    'locale',
    'stem',
    'stem_dictionary',
    'range_index',
    'token_separators',
    'symbols_to_index',
  ],
  ...['embed', ...REFERENCE_KEYS],
];

export async function createStaging(
  hosts: Hosts,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<string[]> {
  const present = carryOver && (await inspect(hosts, plan.name));
  if (!present) return createCollection(hosts, stagingName, plan.mapping).then(() => []);

  const written = carryOver.written ?? {};
  const kept = pickBy(
    pick(present.mapping, CARRIED),
    (value, key) => !sameBesidesSecrets(value, written[key]),
  ) as JsonObject;
  if (kept.synonym_sets) kept.synonym_sets = linkedSets(present.mapping).filter((set) => !isOwnRule(set));
  const { fields, lost } = mergeFields(plan, present.mapping, written);
  const sortedBy = present.mapping.default_sorting_field;
  if (sortedBy && sortedBy !== written.default_sorting_field && !plan.mapping.default_sorting_field) {
    if (fields.some(({ name, optional }) => name === sortedBy && !optional)) kept.default_sorting_field = sortedBy;
    else
      lost.push(`Its default sorting field "${sortedBy}" is not kept, since the mapping does not have it as required.`);
  }
  const dead = await withoutDeadSets(kept, (links) =>
    createCollection(hosts, stagingName, { ...links, ...plan.mapping, fields }),
  );
  for (const kind of ['synonyms', 'overrides'] as const)
    await copyRules(hosts, kind, present.physicalName, stagingName);
  return [...lost, ...dead];
}

/** The mapping's fields with what was made in the engine, and a sentence for each thing that cannot be kept. */
function mergeFields(
  plan: IndexPlan,
  present: JsonObject,
  written: JsonObject,
): { fields: JsonObject[]; lost: string[] } {
  const [fields, found, ours] = [fieldsByName(plan.mapping), fieldsByName(present), fieldsByName(written)];
  const wanted = [...fields.keys()];
  const lost: string[] = [];
  for (const [name, field] of found) {
    const own = fields.get(name);
    if (own) {
      const isSet = (key: string): boolean =>
        key === 'cascade_delete' ? key in field : !isEqual(field[key] || [], []);
      const byHand = CARRIED_BY_FIELD.filter((key) => isSet(key) && !(key in own) && !(key in (ours.get(name) ?? {})));
      if (own.type === field.type && own.index !== false) fields.set(name, { ...pick(field, byHand), ...own });
      const dropped = [
        ...(own.type === field.type ? [] : without(byHand, 'sort')),
        ...['index', 'store'].filter(
          (key) => field[key] === false && !(key in own) && !(key in (ours.get(name) ?? {})),
        ),
      ];
      if (dropped.length > 0)
        lost.push(`The field "${name}" loses what was set in the engine for: ${dropped.join(', ')}.`);
    } else if (!ours.has(name) && !isBelowObject(name, found)) {
      const isInTheWay = !String(field.type).startsWith('object') && wanted.some((one) => one.startsWith(`${name}.`));
      if (isInTheWay) lost.push(`The field "${name}" is not kept, since the mapping has an object of that name.`);
      // Optional, since the mapping's documents need not hold it.
      else fields.set(name, { ...field, optional: true });
    }
  }
  for (const [name, field] of fields) {
    if (!field.embed || fieldsByName(plan.mapping).get(name)?.embed) continue;
    const gone = sourcesOf(field).find((source) => !fields.has(source));
    if (gone === undefined) assertKeyCarries(plan.name, name, field);
    else {
      lost.push(`The embedding "${name}" is not kept, since it is made from "${gone}", which the mapping lacks.`);
      if (wanted.includes(name)) fields.set(name, omit(field, ['embed']));
      else fields.delete(name);
    }
  }
  return { fields: [...fields.values()], lost };
}

function assertKeyCarries(collection: string, name: string, field: JsonObject): void {
  const hidden = Object.keys(pickBy(modelOf(field), isStarred));
  if (hidden.length === 0) return;
  const message = `The embedding "${name}" of "${collection}" has credentials that Typesense does not reveal, so it cannot carry over.`;
  throw new IndexloomError('hidden_setting', message, {
    remedy: `Declare the field under options.typesense.fields of the entry, with ${hidden.join(' and ')} as { env: NAME }.`,
  });
}

/** Up to version 29 a collection owns its rules. Later versions answer 404, and name sets of rules in the schema. */
async function copyRules(hosts: Hosts, kind: 'synonyms' | 'overrides', from: string, to: string): Promise<void> {
  const rules = hosts.json<Record<string, { id: string }[]>>('GET', escaped`/collections/${from}/${kind}`);
  const reply = await unless([404], rules);
  for (const { id, ...rule } of reply?.[kind] ?? []) {
    if (!isOwnRule(id)) await hosts.text('PUT', escaped`/collections/${to}/${kind}/${id}`, { json: rule });
  }
}
