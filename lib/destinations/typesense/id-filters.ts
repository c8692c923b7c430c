import { partition } from 'es-toolkit';

/** Escaped, so that a request line stays within what gateways allow. */
const MAX_FILTER_LENGTH = 6000;

/**
 * In a filter, `*` matches every document, a backtick or an outer space is dropped so that another id matches, and a
 * backslash can swallow the ids after it. Control characters were never tried on a server, so they count too.
 */
function fitsInFilter(value: string): boolean {
  return value !== '*' && !/[`\\\p{Cc}]|^\s|\s$/u.test(value);
}

/** Filters that match most of the ids, and the ids that can only be reached one at a time, by path. */
export function idFilters(ids: string[]): { filters: string[]; byPath: string[] } {
  const [safe, byPath] = partition(ids, fitsInFilter);
  const groups: string[][] = [];
  let room = 0;
  for (const id of safe) {
    const length = encodeURIComponent(`\`${id}\`,`).length;
    if (length > room) {
      groups.push([]);
      room = MAX_FILTER_LENGTH;
    }
    groups.at(-1)?.push(`\`${id}\``);
    room -= length;
  }
  return { filters: groups.map((group) => `id:[${group.join(',')}]`), byPath };
}
