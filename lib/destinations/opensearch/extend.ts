import type { JsonObject } from '@/lib/model/definition/primitives';
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { isJsonObject, objectAt } from '@/lib/model/engines/merge-json';
import { changedSettings, flatSettings } from '@/lib/model/engines/opensearch/settings';
import { limitKeywords } from '@/lib/model/engines/opensearch/term-limits';
import { assertCompatible, unless } from '../failures';
import { escaped } from '../request';
import type { Cluster } from './api';
import { explained } from './indexes';

export async function extend(wire: Cluster, plan: IndexPlan, existing: ExistingIndex): Promise<void> {
  const added = assertCompatible(wire.flavour.type, plan, existing).filter(({ change }) => change === 'added');
  const settings = Object.keys(objectAt(existing.mapping, 'settings'));
  const lacks = (name: unknown): boolean =>
    String(name).startsWith('indexloom_') && !settings.some((setting) => setting.includes(`.${name}.`));
  const [wanted, present] = [limitKeywords(objectAt(plan.mapping, 'mappings')), objectAt(existing.mapping, 'mappings')];
  const paths = new Set(added.map(({ path }) => path));
  const templates = newTemplates(wanted, present);
  const properties = newProperties(wanted, paths);
  if (!properties && !templates) return;
  // An open index cannot be given analyzers, so on one that lacks ours a new field gets the standard ones.
  const body = JSON.stringify({ properties, dynamic_templates: templates }, (key, value: unknown) =>
    ['analyzer', 'search_analyzer', 'normalizer'].includes(key) && typeof value === 'string' && lacks(value)
      ? undefined
      : value,
  );
  const path = escaped`/${existing.physicalName}/_mapping`;
  await wire.json('POST', path, { json: JSON.parse(body) }).catch((error: unknown) => {
    throw explained(error);
  });
}

function newProperties(parent: JsonObject, added: Set<string>, prefix = ''): JsonObject | undefined {
  const entries = Object.entries(objectAt(parent, 'properties')).flatMap(([name, field]): [string, JsonObject][] => {
    if (!isJsonObject(field)) return [];
    if (added.has(prefix + name)) return [[name, field]];
    const properties = newProperties(field, added, `${prefix}${name}.`);
    return properties ? [[name, { type: field.type ?? 'object', properties }]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** OpenSearch replaces the whole list of dynamic templates, so the index's present ones are sent again. */
function newTemplates(wanted: JsonObject, present: JsonObject): JsonObject[] | undefined {
  const named = ({ dynamic_templates: templates = [] }: JsonObject): Map<string, JsonObject> =>
    new Map(
      [templates]
        .flat()
        .filter(isJsonObject)
        .map((template) => [String(Object.keys(template)[0]), template]),
    );
  return named(wanted).size > 0 ? [...new Map([...named(present), ...named(wanted)]).values()] : undefined;
}

export async function restoreSettings(wire: Cluster, { name, mapping }: IndexPlan, paths: string[]): Promise<void> {
  const wanted = [...flatSettings(objectAt(mapping, 'settings'))].filter(([key]) => paths.includes(`settings.${key}`));
  // One at a time, since a setting that only a new index can take fails its whole request.
  for (const [key, value] of wanted)
    await unless([400], wire.json('PUT', escaped`/${name}/_settings`, { json: { index: { [key]: value } } }));
}

export async function tune(wire: Cluster, from: IndexPlan, to: IndexPlan): Promise<void> {
  const index = changedSettings(from.mapping, to.mapping);
  if (Object.keys(index).length > 0) await wire.json('PUT', escaped`/${to.name}/_settings`, { json: { index } });
}
