// The places in an entry where `{ var }` or `{ env }` stands for a value.
import { isPlainObject } from 'es-toolkit';
import type { Path } from '../errors';
import type { IndexEntry, Pipeline } from './pipeline';

export interface Referring {
  path: Path;
  from: 'var' | 'env';
  name: string;
}

/** Under these keys the names are the user's own, or the values are not ours to read. */
const OPAQUE = new Set(['options', 'tests', 'default', 'match', 'matchPath', 'forEach', 'query']);

const found = new WeakMap<IndexEntry, Referring[]>();

export function variablesOf(entry: IndexEntry): Referring[] {
  const references = found.get(entry) ?? [];
  if (found.has(entry)) return references;

  function note(value: unknown, path: Path, isConstant: boolean): void {
    if (Array.isArray(value)) return value.forEach((item, at) => note(item, [...path, at], isConstant));
    const [first, other] = isPlainObject(value) ? Object.entries(value) : [];
    if (!first || other || typeof first[1] !== 'string') return;
    const [from, name] = first as [string, string];
    // A constant may be any JSON, so there only a declared variable is a reference.
    if (isConstant && !(from === 'var' && Object.hasOwn(entry.forEach ?? {}, name))) return;
    if (from === 'var' || from === 'env') references.push({ path, from, name });
  }
  function walk(node: object, path: Path): void {
    for (const [key, value] of Array.isArray(node) ? node.entries() : Object.entries(node)) {
      if (typeof value !== 'object' || value === null || OPAQUE.has(key as string)) continue;
      if (key === 'value' || key === 'language' || key === 'index') note(value, [...path, key], 'kind' in node);
      else walk(value, [...path, key]);
    }
  }
  walk(entry, []);
  found.set(entry, references);
  return references;
}

/** The environment's variables whose values a pipeline shows: in an index's name, or in a query. */
export function shownVariables({ destinations, indexes }: Pick<Pipeline, 'destinations' | 'indexes'>): string[] {
  return [
    ...destinations.flatMap(({ indexPrefix }) => (typeof indexPrefix === 'object' ? indexPrefix.env : [])),
    ...indexes.flatMap(variablesOf).flatMap(({ from, name }) => (from === 'env' ? name : [])),
  ];
}
