import { sortBy } from 'es-toolkit';

/** The items whose name holds the search, in any case: an equal name first, then those that start with it. */
export function matching<Item extends object>(items: Item[], search: string, nameOf: (item: Item) => string): Item[] {
  const wanted = search.trim().toLowerCase();
  if (!wanted) return items;
  const name = (item: Item): string => nameOf(item).toLowerCase();
  const found = items.filter((item) => name(item).includes(wanted));
  return sortBy(found, [(item) => Number(name(item) !== wanted), (item) => Number(!name(item).startsWith(wanted))]);
}
