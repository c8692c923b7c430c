import { diffArrays } from 'diff';
import { isEqual, sortBy } from 'es-toolkit';

/** Where one side put the items that it moved or added: behind which item of the base, and how far behind. */
type Places<Item> = Map<Item, { behind: number; distance: number }>;

export interface MergedOrder<Item> {
  order: Item[];
  /** Items of which the loser's move could not be kept. */
  contested: Item[];
}

/** Orders `items` so that the moves of both sides hold. Where they cannot, the winner's do. */
export function mergeOrder<Item>(items: Item[], base: Item[], winner: Item[], loser: Item[]): MergedOrder<Item> {
  const wanted = new Set(items);
  const only = (list: Item[]): Item[] => list.filter((item) => wanted.has(item));
  const lists = [only(base), only(winner), only(loser)] as const;
  // When two neighbours change places, either may be the one that moved. A reading without a clash is preferred.
  const first = attempt(items, ...lists, [false, false]);
  for (const fromEnd of [
    [true, false],
    [false, true],
    [true, true],
  ]) {
    if (first.contested.length === 0) break;
    const other = attempt(items, ...lists, fromEnd);
    if (other.contested.length === 0) return other;
  }
  return first;
}

function attempt<Item>(
  items: Item[],
  base: Item[],
  winner: Item[],
  loser: Item[],
  fromEnd: boolean[],
): MergedOrder<Item> {
  const old = positions(base);
  const [won, lost] = [placesOf(base, winner, fromEnd[0]), placesOf(base, loser, fromEnd[1])];
  const rank = (item: Item): number[] => {
    const place = won.get(item) ?? lost.get(item);
    // Each side's run of new items stays together, and one that neither side has here goes last.
    return place ? [place.behind, won.has(item) ? 2 : 1, place.distance] : [old.get(item) ?? Infinity, 0, 0];
  };
  const contested = new Set<Item>();
  for (const [item, { behind }] of lost) {
    if (old.has(item) && won.has(item) && won.get(item)?.behind !== behind) contested.add(item);
  }
  for (;;) {
    const ranked = items.map((item) => ({ item, rank: rank(item) }));
    const order = sortBy(
      ranked,
      [0, 1, 2].map((at) => (each: { rank: number[] }) => each.rank[at]),
    ).map(({ item }) => item);
    const yielding = undone(old, winner, won, order).filter((item) => lost.delete(item) && !won.has(item));
    for (const item of yielding) contested.add(item);
    if (yielding.length > 0) continue;
    const moved = new Set([...lost.keys(), ...won.keys()]);
    for (const item of undone(old, loser, lost, order)) if (moved.has(item)) contested.add(item);
    return { order, contested: [...contested] };
  }
}

function positions<Item>(list: Item[]): Map<Item, number> {
  return new Map(list.map((item, position) => [item, position]));
}

function placesOf<Item>(base: Item[], side: Item[], fromEnd = false): Places<Item> {
  const [old, next] = [positions(base), positions(side)];
  const [before, after] = [base.filter((item) => next.has(item)), side.filter((item) => old.has(item))];
  const chunks = isEqual(before, after)
    ? [{ value: before, added: false, removed: false }]
    : diffArrays(fromEnd ? before.toReversed() : before, fromEnd ? after.toReversed() : after);
  const stayed = new Set(chunks.flatMap(({ value, added, removed }) => (added || removed ? [] : value)));
  const places: Places<Item> = new Map();
  let behind = -1;
  for (const [distance, item] of side.entries()) {
    if (stayed.has(item)) behind = old.get(item) ?? behind;
    else places.set(item, { behind, distance });
  }
  return places;
}

/** The items of each pair that a side turned around, and that `order` has as the base had it. */
function undone<Item>(old: Map<Item, number>, side: Item[], places: Places<Item>, order: Item[]): Item[] {
  const [next, final] = [positions(side), positions(order)];
  const shared = side.filter((item) => old.has(item));
  const precedes = (list: Map<Item, number>, one: Item, other: Item): boolean =>
    Number(list.get(one)) < Number(list.get(other));
  const found = new Set<Item>();
  for (const item of shared.filter((each) => places.has(each))) {
    for (const other of shared) {
      const was = precedes(old, item, other);
      if (was !== precedes(next, item, other) && was === precedes(final, item, other)) found.add(item).add(other);
    }
  }
  return [...found];
}
