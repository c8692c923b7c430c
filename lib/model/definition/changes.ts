import { difference, isEqual, isPlainObject, mapKeys, once, union } from 'es-toolkit';
import { hideSecrets } from '../engines/option-secrets';
import { INDEX_SHAPING_KEYS } from './destination';
import { columnOf, isColumnField, isParent, kindOf, type Field } from './field';
import { entryName, RUN_KEYS, type IndexEntry, type Pipeline } from './pipeline';
import type { JsonObject } from './primitives';
import { enabledEntries, variantNames, variantsOf } from './variants';

/** One difference between two definitions of a pipeline. `before` and `after` are JSON text. */
export interface Change {
  change: 'added' | 'removed' | 'changed' | 'moved';
  subject: string;
  key?: string;
  before?: string;
  after?: string;
  /** The entries whose index no longer matches the definition until it is built again. */
  rebuilds: string[];
}

type Rebuilds = (key?: string) => string[];

export function pipelineChanges(before: Pipeline, after: Pipeline): Change[] {
  const enabled = enabledEntries(after);
  const all = enabled.map(entryName);
  const prefixed = enabled.flatMap((entry) => (entry.index === undefined ? entryName(entry) : []));
  const settings = ({ destinations, indexes, rowSecurity = 'refuse', ...rest }: Pipeline): object => ({
    ...rest,
    rowSecurity,
  });
  return [
    ...keyChanges('pipeline', settings(before), settings(after), (key) =>
      key === 'source' || key === 'rowSecurity' ? all : [],
    ),
    ...pairUp(before.destinations, after.destinations, (item) => item.connection).flatMap(([name, old, next]) =>
      keyChanges(`destination ${name}`, old, next, (key) => {
        if (key === 'indexPrefix') return prefixed;
        return next && (key === undefined || INDEX_SHAPING_KEYS.some((shaping) => shaping === key)) ? all : [];
      }),
    ),
    ...pairUp(before.indexes, after.indexes, entryName).flatMap((pair) => entryChanges(enabled, ...pair)),
  ];
}

export function entriesToRebuild(before: Pipeline, after: Pipeline): string[] {
  return [...new Set(pipelineChanges(before, after).flatMap((change) => change.rebuilds))];
}

export function describeChange({ change, subject, key, before = 'unset', after = 'unset' }: Change): string {
  return key === undefined ? `${subject} ${change}` : `${subject}: ${key} from ${before} to ${after}`;
}

function entryChanges(enabled: IndexEntry[], name: string, before?: IndexEntry, after?: IndexEntry): Change[] {
  // Entries that share an index are swapped together, so a change to one rebuilds them all.
  const affected = once(() => {
    const shared = new Set(
      [before, after].flatMap((entry) => (entry ? variantsOf(entry) : [])).map(({ index }) => index),
    );
    const own = after ? variantNames(after) : [];
    return enabled
      .filter((entry) => own.includes(entryName(entry)) || (entry.index && shared.has(entry.index)))
      .map(entryName);
  });
  const unused = [before, after].every((entry) => !entry || entry.enabled === false);
  const rebuilds: Rebuilds = (key) => {
    if (unused || RUN_KEYS.some((steering) => steering === key)) return [];
    // One more value is one more index, and leaves the others as they are.
    const hasSameVariables =
      key === 'forEach' && isEqual(Object.keys(before?.forEach ?? {}), Object.keys(after?.forEach ?? {}));
    return hasSameVariables ? difference(affected(), variantNames(before!)) : affected();
  };
  const own = keyChanges(`index ${name}`, before && plainEntry(before), after && plainEntry(after), rebuilds);
  if (!before || !after) return own;
  return [...own, ...fieldChanges(`${name}: field `, before.fields ?? [], after.fields ?? [], rebuilds)];
}

function fieldChanges(prefix: string, before: Field[], after: Field[], rebuilds: Rebuilds): Change[] {
  const pairs = pairUp(before, after, (field) => field.name);
  const changes = pairs.flatMap(([name, old, next]) => [
    ...keyChanges(prefix + name, old && plainField(old), next && plainField(next), rebuilds),
    ...(old && next ? fieldChanges(`${prefix}${name}.`, childrenOf(old), childrenOf(next), rebuilds) : []),
  ]);
  const kept = new Set(pairs.filter(([, old, next]) => old && next).map(([name]) => name));
  const order = (fields: Field[]): string[] => fields.map((field) => field.name).filter((name) => kept.has(name));
  const oldOrder = order(before);
  const moved = order(after).find((name, position) => name !== oldOrder[position]);
  return moved ? [...changes, { change: 'moved', subject: prefix + moved, rebuilds: rebuilds() }] : changes;
}

function childrenOf(field: Field): Field[] {
  return isParent(field) ? field.fields : [];
}

function keyChanges(
  subject: string,
  before: object | undefined,
  after: object | undefined,
  rebuilds: Rebuilds,
): Change[] {
  if (!before || !after) return [{ change: after ? 'added' : 'removed', subject, rebuilds: rebuilds() }];
  const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return union([...old.keys()], [...next.keys()])
    .filter((key) => !isEqual(unlessEmpty(key, old.get(key)), unlessEmpty(key, next.get(key))))
    .map((key) => ({
      change: 'changed',
      subject,
      key,
      before: shown(key, old.get(key)),
      after: shown(key, next.get(key)),
      rebuilds: rebuilds(key),
    }));
}

function shown(key: string, value: unknown): string | undefined {
  return JSON.stringify(key === 'options' && value !== undefined ? hideSecrets(value as JsonObject) : value);
}

/** An empty list or object says nothing, except as a value, or as `key: []`, which means append-only. */
function unlessEmpty(key: string, value: unknown): unknown {
  const empty = (Array.isArray(value) || isPlainObject(value)) && Object.keys(value).length === 0;
  return empty && !['key', 'value', 'default'].includes(key) ? undefined : value;
}

/** Defaults are written out, so that stating one is no change. */
function plainEntry({ fields, name, schema = 'public', enabled = true, search = {}, ...entry }: IndexEntry): object {
  return { ...entry, schema, enabled, ...mapKeys(search, (_, key) => `search.${key}`) };
}

function plainField(field: Field): object {
  const column = isColumnField(field) ? { column: columnOf(field) } : {};
  const schema = 'table' in field ? { schema: field.schema ?? 'public' } : {};
  return { ...field, kind: kindOf(field), fields: undefined, ...column, ...schema };
}

/** Items of both lists by name. A name that repeats is paired by its position among its namesakes. */
function pairUp<Item>(before: Item[], after: Item[], nameOf: (item: Item) => string): [string, Item?, Item?][] {
  const byName = (items: Item[]): Map<string, Item> => {
    const named = new Map<string, Item>();
    for (const item of items) {
      let name = nameOf(item);
      for (let nth = 2; named.has(name); nth += 1) name = `${nameOf(item)} (${nth})`;
      named.set(name, item);
    }
    return named;
  };
  const [old, next] = [byName(before), byName(after)];
  return union([...next.keys()], [...old.keys()]).map((name) => [name, old.get(name), next.get(name)]);
}
