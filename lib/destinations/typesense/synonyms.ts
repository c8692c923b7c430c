// Up to version 29 a collection owns its synonyms. Later ones answer 404 there, and keep sets that a collection names.
import { hash } from 'node:crypto';
import { differenceBy, uniqBy, without } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { tuningOf } from '@/lib/model/engines/search-settings';
import { refusedWith, unless } from '../failures';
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
  const link = (synonym_sets: string[]): Promise<unknown> =>
    withoutDeadSets({ synonym_sets }, (json) => hosts.json('PATCH', path, { json }));
  if (items.length > 0) {
    await hosts.json('PUT', escaped`/synonym_sets/${set}`, { json: { items: uniqBy(items, ({ id }) => id) } });
    if (!linked.includes(set)) await link([...linked, set]);
  } else if (linked.includes(set)) {
    // In this order, since a link to a set that is gone fails every search.
    await link(without(linked, set));
    await unless([404], hosts.json('DELETE', escaped`/synonym_sets/${set}`));
  }
}

/**
 * A collection goes on naming a set that has been deleted, and that name is refused when it is sent again. This sends
 * the links without those, and gives a warning for each. The refusal names the set, so the key need not read any.
 */
export async function withoutDeadSets(
  links: JsonObject,
  send: (links: JsonObject) => Promise<unknown>,
): Promise<string[]> {
  try {
    await send(links);
    return [];
  } catch (error) {
    const [, kind = '', set] =
      (refusedWith(error, 404) && /^(Synonym|Curation) set `(.+)` not found/.exec(error.words.message)) || [];
    const key = `${kind.toLowerCase()}_sets`;
    const sets = links[key];
    if (set === undefined || !Array.isArray(sets) || !sets.includes(set)) throw error;
    const warning = `The ${kind.toLowerCase()} set "${set}" no longer exists, so the link to it is left out.`;
    return [warning, ...(await withoutDeadSets({ ...links, [key]: without(sets, set) }, send))];
  }
}

/** A set would outlive its collection. */
export async function dropSynonymSet(hosts: Hosts, dropped: JsonObject): Promise<void> {
  const set = setOf(String(dropped.name));
  if (linkedSets(dropped).includes(set)) await unless([404], hosts.json('DELETE', escaped`/synonym_sets/${set}`));
}
