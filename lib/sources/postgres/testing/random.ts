export interface Random {
  /** From `low` to `high`, both included. */
  int(low: number, high: number): number;
  chance(probability: number): boolean;
  pick<Item>(items: readonly Item[]): Item;
  times<Item>(low: number, high: number, make: (position: number) => Item): Item[];
}

/** The same seed always gives the same choices. */
export function createRandom(seed: number): Random {
  let state = seed;
  function next(): number {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const twice = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
  }
  const int = (low: number, high: number) => low + Math.floor(next() * (high - low + 1));
  return {
    int,
    chance: (probability) => next() < probability,
    pick: (items) => items[int(0, items.length - 1)]!,
    times: (low, high, make) => Array.from({ length: int(low, high) }, (_, position) => make(position)),
  };
}
