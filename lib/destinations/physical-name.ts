import { createHash } from 'node:crypto';

/** The name of one generation's index. The token is hashed, so that every engine accepts it. */
export function physicalName(name: string, token: string): string {
  return `${physicalPrefix(name)}${createHash('sha256').update(token).digest('hex').slice(0, 12)}`;
}

export function physicalPrefix(name: string): string {
  return `${name}__loom_`;
}

/** Picks the names that `physicalName` could have made for this index, except those in `keep`. */
export function leftovers(name: string, names: string[], keep: (string | undefined)[]): string[] {
  const prefix = physicalPrefix(name);
  return names.filter(
    (other) => other.startsWith(prefix) && /^[0-9a-f]{12}$/.test(other.slice(prefix.length)) && !keep.includes(other),
  );
}

/** An alias that marks the index which a swap replaces, so that a swap repeated after a crash can still drop it. */
export function replacedAlias(stagingName: string): string {
  return `${stagingName}_replaced`;
}

/** Searches that began before an alias moved get this long to end, before their index is dropped. */
export const SEARCH_GRACE_MS = 500;
