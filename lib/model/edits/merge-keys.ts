import { differenceWith, isEqual, isPlainObject, pick, union } from 'es-toolkit';
import { valueAt } from './at-path';

export type Keys = Record<string, unknown>;

/** Gives the value that stands where both sides changed one key, each in its own way. */
export type ChooseValue = <Value>(key: string, mine: Value, theirs: Value) => Value;

/** Keys that only mean something together: one side's table with the other's `match` joins on nothing. */
const GROUPS = [
  ['kind', 'column', 'sql', 'value', 'lat', 'lon'],
  ['schema', 'table', 'match', 'through'],
];

/** Lists whose order says nothing, so that both sides can add to them. */
const SETS = ['exclude', 'filters', 'when'];

/** Merges the settings of one part, key by key. */
export function mergeKeys(base: Keys, mine: Keys, theirs: Keys, choose: ChooseValue): Keys {
  const merged: Keys = {};
  const keys = union(Object.keys(theirs), Object.keys(mine));
  for (const group of GROUPS) {
    const [old, my, their] = [pick(base, group), pick(mine, group), pick(theirs, group)];
    const changed = group.find((key) => !isEqual(my[key], their[key])) ?? '';
    const agreed = isEqual(my, old) || isEqual(my, their) ? their : isEqual(their, old) ? my : undefined;
    Object.assign(merged, agreed ?? choose(changed, my, their));
  }
  for (const key of keys.filter((each) => !GROUPS.flat().includes(each))) {
    merged[key] = mergeValue([key], [base[key], mine[key], theirs[key]], choose);
  }
  return Object.fromEntries(keys.flatMap((key) => (merged[key] === undefined ? [] : [[key, merged[key]]])));
}

function mergeValue(path: string[], sides: unknown[], choose: ChooseValue): unknown {
  const [old, mine, theirs] = sides;
  if (isEqual(mine, old) || isEqual(mine, theirs)) return theirs;
  if (isEqual(theirs, old)) return mine;
  const [key = ''] = path;
  if (SETS.includes(key)) {
    const [base = [], my = [], their = []] = sides as (unknown[] | undefined)[];
    const without = (list: unknown[], other: unknown[]): unknown[] => differenceWith(list, other, isEqual);
    // An edited filter is one removed and one added. Two edits of the same filter must not become two filters.
    const bothEdited = key !== 'exclude' && without(without(base, my), their).length > 0;
    const items = [...without(their, without(base, my)), ...without(without(my, base), their)];
    if (!bothEdited) return items.length > 0 ? items : undefined;
  }
  if (key === 'options' && sides.every((side) => side === undefined || isPlainObject(side))) {
    const entries = union(Object.keys(theirs ?? {}), Object.keys(mine ?? {})).flatMap((name) => {
      const values = sides.map((side) => valueAt(side, [name]));
      const value = mergeValue([...path, name], values, choose);
      return value === undefined ? [] : [[name, value] as const];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  return choose(path.join('.'), mine, theirs);
}
