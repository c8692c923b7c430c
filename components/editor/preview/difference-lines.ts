import { difference, flattenObject, isEqual, isPlainObject, union } from 'es-toolkit';
import type { MappingDifference } from '@/lib/model/engines/definition';

const show = (value: unknown): string =>
  value === undefined ? 'unset' : typeof value === 'string' ? value : JSON.stringify(value);

/** Only what differs between the two sides, which would be hard to spot in two lines of JSON. */
export function differenceLines({ existing, derived }: Pick<MappingDifference, 'existing' | 'derived'>): string[] {
  const [before, after] = [existing, derived].map((text): unknown => text && JSON.parse(text));
  if (before === undefined || after === undefined) {
    const only = before ?? after;
    return [show(isPlainObject(only) ? (only.type ?? only) : only)];
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const [old, next] = [before.map(show), after.map(show)];
    const lines = [
      ...difference(old, next).map((item) => `− ${item}`),
      ...difference(next, old).map((item) => `+ ${item}`),
    ];
    return lines.length > 0 ? lines : [`now in the order ${next.join(', ')}`];
  }
  if (!isPlainObject(before) || !isPlainObject(after)) return [`${show(before)} → ${show(after)}`];
  const [old, next] = [flattenObject(before), flattenObject(after)];
  return union(Object.keys(old), Object.keys(next))
    .filter((key) => !isEqual(old[key], next[key]))
    .map((key) => `${key}: ${show(old[key])} → ${show(next[key])}`);
}
