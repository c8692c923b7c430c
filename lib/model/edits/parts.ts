/**
 * The format gives nothing an id, and a version may come from a file or the API. So which field became which is worked
 * out from the two definitions alone: a field stays itself while it keeps either its name or what it reads.
 */
import { isEqual, maxBy } from 'es-toolkit';
import type { Destination } from '../definition/destination';
import { columnOf, isColumnField, isParent, isRelation, kindOf, type Field } from '../definition/field';
import { entryName, type IndexEntry, type Pipeline } from '../definition/pipeline';
import { hopsOf, tableOf } from '../definition/relation';
import type { Path } from '../errors';
import { valueAt } from './at-path';

export type PartList = 'destinations' | 'indexes' | 'fields';

/** The pipeline itself, or something in it that has a name: a destination, an entry or a field. */
export interface Part {
  /** The list that holds it. The pipeline is in none. */
  list?: PartList;
  node: Pipeline | Destination | IndexEntry | Field;
  name: string;
  path: Path;
  parent?: Part;
  children: Part[];
}

export type Pairs = Map<Part, Part>;

/** Past this many candidates for one part, they are paired in order. Comparing them all takes quadratic time. */
const MAX_COMPARED = 30;

export function partsOf(pipeline: Pipeline): Part {
  const add = (parent: Part, list: PartList, node: Part['node'], name: string, position: number): void => {
    const part: Part = { list, node, name, path: [...parent.path, list, position], parent, children: [] };
    parent.children.push(part);
    if ('fields' in node) node.fields?.forEach((field, at) => add(part, 'fields', field, field.name, at));
  };
  const root: Part = { node: pipeline, name: pipeline.name, path: [], children: [] };
  pipeline.destinations.forEach((each, at) => add(root, 'destinations', each, each.connection, at));
  pipeline.indexes.forEach((each, at) => add(root, 'indexes', each, entryName(each), at));
  return root;
}

export function descendantsOf(part: Part): Part[] {
  return part.children.flatMap((child) => [child, ...descendantsOf(child)]);
}

export function isObject(part: Part): boolean {
  return part.list === 'fields' && (part.node as Field).kind === 'object';
}

/** The parts that can change places with each other: the children, and those grouped in objects. */
export function membersOf(level: Part): Part[] {
  return level.children.flatMap((child) => (isObject(child) ? [child, ...membersOf(child)] : [child]));
}

/** The name within its level, with the objects around it. */
export function placeOf({ list, name, parent }: Part): string {
  return `${parent && isObject(parent) ? placeOf(parent) : list}\n${name}`;
}

/** What a part reads, as text to compare. */
export function originOf({ list, node }: Part): string {
  if (list === 'indexes') return JSON.stringify(tableOf(node as IndexEntry));
  if (list !== 'fields') return JSON.stringify({ ...node, connection: undefined, indexPrefix: undefined });
  const field = node as Field;
  if (isColumnField(field)) return `column ${columnOf(field)}`;
  const join = isRelation(field) && hopsOf(field).map((hop) => [tableOf(hop), hop.match]);
  const operands = ['column', 'sql', 'value', 'lat', 'lon'].map((key) => valueAt(field, [key]));
  return JSON.stringify([isParent(field) || kindOf(field), join, operands]);
}

/** Pairs the parts that give the same key, the most alike first. One that gives no key is passed over. */
export function pairBy(pairs: Pairs, before: Part[], after: Part[], keyOf: (part: Part) => string | false): void {
  const taken = new Set(pairs.values());
  const groups = new Map<string, [Part[], Part[]]>();
  const free = [before.filter((part) => !pairs.has(part)), after.filter((part) => !taken.has(part))];
  for (const side of [0, 1] as const) {
    for (const part of free[side] ?? []) {
      const key = keyOf(part);
      if (key === false) continue;
      const group = groups.get(key) ?? [[], []];
      group[side].push(part);
      groups.set(key, group);
    }
  }
  for (const [olds, news] of groups.values()) {
    const size = Math.max(olds.length, news.length);
    const candidates =
      size === 1 || size > MAX_COMPARED
        ? olds.flatMap((old, at) => (news[at] ? [{ old, next: news[at], score: 0 }] : []))
        : olds.flatMap((old) => news.map((next) => ({ old, next, score: likeness(old, next) })));
    for (const { old, next } of candidates.sort((one, other) => other.score - one.score)) {
      if (pairs.has(old) || taken.has(next)) continue;
      pairs.set(old, next);
      taken.add(next);
    }
  }
}

function likeness(old: Part, next: Part): number {
  const keys = new Set([...Object.keys(old.node), ...Object.keys(next.node)]);
  const differing = [...keys].filter((key) => !isEqual(valueAt(old.node, [key]), valueAt(next.node, [key])));
  const names = new Set(old.children.map(({ name }) => name));
  const sharedChildren = next.children.filter(({ name }) => names.has(name)).length;
  const distance = Math.abs(Number(old.path.at(-1)) - Number(next.path.at(-1)));
  return sharedChildren - differing.length + Number(old.parent?.name === next.parent?.name) - distance / 10_000;
}

/** What each member of a level became. */
function matchMembers(level: Part, nextLevel: Part): Pairs {
  const pairs: Pairs = new Map();
  const [before, after] = [membersOf(level), membersOf(nextLevel)];
  const pair = (keyOf: (part: Part) => string | false): void => pairBy(pairs, before, after, keyOf);
  pair((part) => placeOf(part) + originOf(part));
  pair((part) => !isObject(part) && part.name + originOf(part));
  pair((part) => !isObject(part) && originOf(part));
  pair((part) => !isObject(part) && placeOf(part));
  pair((part) => part.list === 'fields' && `${isObject(part)} ${part.name}`);

  // An object reads nothing, so a renamed one is known by where its fields went. The innermost come first.
  const taken = new Set(pairs.values());
  for (const object of before.filter((part) => isObject(part) && !pairs.has(part)).reverse()) {
    const homes = object.children.flatMap((child) => pairs.get(child)?.parent ?? []);
    const free = [...new Set(homes)].filter((home) => isObject(home) && !taken.has(home));
    const heir = maxBy(free, (candidate) => homes.filter((home) => home === candidate).length);
    if (!heir) continue;
    pairs.set(object, heir);
    taken.add(heir);
  }
  pair((part) => isObject(part) && part.children.length === 0 && 'empty');
  return pairs;
}

/** What each part became. With `accepts`, a pair that it turns down counts as one part removed and one added. */
export function matchParts(before: Part, after: Part, accepts?: (old: Part, next: Part) => boolean): Pairs {
  const pairs: Pairs = new Map();
  const visit = (old: Part, next: Part): void => {
    pairs.set(old, next);
    if (isObject(old) || old.children.length === 0) return;
    for (const pair of matchMembers(old, next)) if (accepts?.(...pair) ?? true) visit(...pair);
  };
  visit(before, after);
  return pairs;
}

/** Gives where a path of one definition points in the other, or undefined when its part is gone. */
export function followPaths(before: Pipeline, after: Pipeline): (path: Path) => Path | undefined {
  if (before === after) return (path) => path;
  const pairs = matchParts(partsOf(before), partsOf(after));
  const moves = new Map([...pairs].map(([old, next]) => [old.path.join(), next.path]));
  return (path) => {
    let length = 0;
    const lists = (): string[] => (length === 0 ? ['destinations', 'indexes'] : ['fields']);
    while (lists().includes(String(path[length])) && typeof path[length + 1] === 'number') length += 2;
    let followed = moves.get(path.slice(0, length).join());
    for (const [depth, key] of path.entries()) {
      if (depth < length || !followed) continue;
      const step =
        typeof key === 'number'
          ? followItem(valueAt(before, path.slice(0, depth)), valueAt(after, followed), key)
          : key;
      followed = step === undefined ? undefined : [...followed, step];
    }
    return followed;
  };
}

/** An item without a name, such as a filter, is known by what it says, or else by its position. */
function followItem(before: unknown, after: unknown, position: number): number | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  if (isEqual(before[position], after[position])) return position;
  const found = after.findIndex((item) => isEqual(item, before[position]));
  if (found >= 0) return found;
  const edited = position < after.length && !before.some((item) => isEqual(item, after[position]));
  return edited ? position : undefined;
}
