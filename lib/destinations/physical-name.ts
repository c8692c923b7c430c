import { createHash } from 'node:crypto';
import type { Swap } from '@/lib/model/engines/definition';

/** The name of one generation's index. The token is hashed, so that every engine accepts it. */
export function physicalName(name: string, token: string): string {
  return `${physicalPrefix(name)}${createHash('sha256').update(token).digest('hex').slice(0, 12)}`;
}

export function physicalPrefix(name: string): string {
  return `${name}__loom_`;
}

export function isPhysicalName(name: string): boolean {
  return /__loom_[0-9a-f]{12}(_write)?$/.test(name);
}

/** The name that searches use for an index that `physicalName` named. Any other stays as it is. */
export function logicalName(name: string): string {
  return name.replace(/__loom_[0-9a-f]{12}$/, '');
}

/** Picks the names that `physicalName` could have made for this index, except those in `keep`. */
export function leftovers(name: string, names: string[], keep: (string | undefined)[]): string[] {
  const prefix = physicalPrefix(name);
  return names.filter(
    (other) => other.startsWith(prefix) && /^[0-9a-f]{12}$/.test(other.slice(prefix.length)) && !keep.includes(other),
  );
}

/** For an engine with aliases, given the index that the name reaches now. One under the name itself must make way. */
export function aliasSwap(name: string, incoming: string, live: string | undefined): Swap {
  return { name, incoming, ...(live !== name && live !== incoming && { outgoing: live }) };
}

/** Searches that began before an alias moved get this long to end, before their index is dropped. */
export const SEARCH_GRACE_MS = 500;
