// Up to version 29 a collection owns its synonyms. Later ones answer 404 there, and keep sets that a collection names.
import { hash } from 'node:crypto';
import { differenceBy, uniqBy } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { tuningOf } from '@/lib/model/engines/search-settings';
import { unless } from '../failures';
import { escaped } from '../request';
import type { Hosts } from './hosts';

const OURS = 'indexloom_';

function setOf(collection: string): string {
  return `${OURS}${collection}`;
}

export function linkedSets({ synonym_sets: sets }: JsonObject): string[] {
  return Array.isArray(sets) ? sets.map(String) : [];
}

export function isOwnRule(id: string): boolean {
  return id.startsWith(OURS);
}

/** Makes the plan's synonyms those of the collection, and leaves any that were made in the engine. */
export async function writeSynonyms(hosts: Hosts, plan: IndexPlan, collection: string): Promise<void> {
  const items = tuningOf(plan.entries).synonyms.map((synonyms) => ({
    id: OURS + hash('md5', JSON.stringify(synonyms)),
    synonyms,
  }));
  const path = escaped`/collections/${collection}`;
  const owned = await unless([404], hosts.json<{ synonyms: { id: string }[] }>('GET', `${path}/synonyms`));
  if (owned) {
    const ours = owned.synonyms.filter(({ id }) => isOwnRule(id));
    for (const { id, synonyms } of differenceBy(items, ours, (rule) => rule.id))
      await hosts.json('PUT', `${path}/synonyms/${id}`, { json: { synonyms } });
    for (const { id } of differenceBy(ours, items, (rule) => rule.id))
      await unless([404], hosts.json('DELETE', path + escaped`/synonyms/${id}`));
    return;
  }
  const [set, linked] = [setOf(collection), linkedSets(await hosts.json('GET', path))];
  if (items.length === 0 && !linked.includes(set)) return;
  await hosts.json('PUT', escaped`/synonym_sets/${set}`, { json: { items: uniqBy(items, ({ id }) => id) } });
  if (!linked.includes(set)) await hosts.json('PATCH', path, { json: { synonym_sets: [...linked, set] } });
}

/** A set would outlive its collection. */
export async function dropSynonymSet(hosts: Hosts, dropped: JsonObject): Promise<void> {
  const set = setOf(String(dropped.name));
  if (linkedSets(dropped).includes(set)) await unless([404], hosts.json('DELETE', escaped`/synonym_sets/${set}`));
}
