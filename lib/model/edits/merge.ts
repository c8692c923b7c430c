import { isEqual, isPlainObject, union } from 'es-toolkit';
import type { Destination } from '../destination';
import type { Field } from '../field';
import { entryName, type IndexEntry, type Pipeline } from '../pipeline';
import { valueAt } from './at-path';

/** Lists whose items have names, and so can be told apart when two people edit them. */
const NAMED_LISTS = new Map<string | undefined, (item: never) => string>([
  ['indexes', (entry: IndexEntry) => entryName(entry)],
  ['fields', (field: Field) => field.name],
  ['destinations', (destination: Destination) => destination.connection],
]);

export interface Merged {
  pipeline: Pipeline;
  /** What both changed, each in their own way. There `mine` stands. */
  clashes: string[];
}

/** Puts my edits of `base` on top of theirs. */
export function mergePipelines(base: Pipeline, mine: Pipeline, theirs: Pipeline): Merged {
  const clashes: string[] = [];

  function merge(sides: unknown[], names: string[], key?: string): unknown {
    const [old, my, their] = sides;
    if (isEqual(my, old) || isEqual(my, their)) return their;
    if (isEqual(their, old)) return my;
    const nameOf = NAMED_LISTS.get(key) as ((item: unknown) => string) | undefined;
    if (nameOf && Array.isArray(my) && Array.isArray(their)) {
      const lists = [Array.isArray(old) ? old : [], my, their];
      const maps = lists.map((list) => new Map(list.map((item) => [nameOf(item), item])));
      const [oldOrder = [], myOrder = [], theirOrder = []] = maps.map((map) => [...map.keys()]);
      if (maps.every((map, side) => map.size === lists[side]?.length)) {
        return (isEqual(oldOrder, myOrder) ? union(theirOrder, myOrder) : union(myOrder, theirOrder))
          .map((name) =>
            merge(
              maps.map((map) => map.get(name)),
              [...names, name],
            ),
          )
          .filter((item) => item !== undefined);
      }
    }
    // Two kinds of field, or two joins, do not mix key by key.
    if (isPlainObject(my) && isPlainObject(their) && my.kind === their.kind && key !== 'match') {
      const entries = union(Object.keys(my), Object.keys(their)).map((name) => {
        const values = sides.map((side) => valueAt(side, [name]));
        return [name, merge(values, NAMED_LISTS.has(name) ? names : [...names, name], name)] as const;
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    clashes.push(names.join('.') || String(key));
    return my;
  }

  return { pipeline: merge([base, mine, theirs], []) as Pipeline, clashes };
}
