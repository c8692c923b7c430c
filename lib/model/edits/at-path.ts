import type { Path } from '../errors';

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (node, key) => (typeof node === 'object' && node && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined),
    root,
  );
}

/** A copy with one value replaced, sharing every part off the path. `undefined` removes the key or the list item. */
export function setAt<Root>(root: Root, path: Path, value: unknown): Root {
  const [key, ...rest] = path;
  if (key === undefined) return value as Root;
  const child = setAt(valueAt(root, [key]), rest, value);
  if (typeof key === 'number') {
    const list: unknown[] = Array.isArray(root) ? root : [];
    return (child === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 1, child)) as Root;
  }
  const entries = Object.entries({ ...root, [key]: child });
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined)) as Root;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, position) => key === path[position]);
}

export function samePath(one: Path, other: Path): boolean {
  return one.length === other.length && startsWith(one, other);
}

/** Keys that only hold other settings, and go with the last of them. */
const HOLDERS = new Set<unknown>([
  'filters',
  'when',
  'orderBy',
  'through',
  'follows',
  'matchPath',
  'exclude',
  'transforms',
  'variants',
  'options',
  'search',
  'tests',
  'release',
  'rankBy',
  'forEach',
]);

export function unsetAt<Root>(root: Root, path: Path): Root {
  if (valueAt(root, path) === undefined) return root;
  const rest = setAt(root, path, undefined);
  const parent = path.slice(0, -1);
  const holds = HOLDERS.has(parent.at(-1)) || parent.at(-2) === 'options';
  return holds && Object.keys(valueAt(rest, parent) ?? {}).length === 0 ? unsetAt(rest, parent) : rest;
}
