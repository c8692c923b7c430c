import { isEqual, union, uniq } from 'es-toolkit';
import { INDEX_SHAPING_KEYS } from './destination';
import { entryName, type Pipeline } from './pipeline';
import { writtenAt } from './variants';

/**
 * `now`, with one destination's index as `then` had it: its entries, and whatever else shaped it. The rest stays, so
 * that rolling one index back takes nothing from the others. Both must know the connections by the same names.
 */
export function withIndexRestored(
  now: Pipeline,
  then: Pipeline,
  index: { destination: string; entries: string[] },
): Pipeline {
  const old = new Map(then.indexes.map((entry) => [entryName(entry), entry]));
  // An entry with `forEach` is written once, so all its indexes go back to that definition.
  const restored = uniq(index.entries.map((name) => then.indexes[writtenAt(then, name)]!));
  const kept = now.indexes.flatMap((entry) => {
    if (restored.map(entryName).includes(entryName(entry))) return old.get(entryName(entry))!;
    // An entry that has joined the index since has no documents in the old one.
    const joined = entry.index !== undefined && isEqual(entry.index, restored[0]?.index);
    return joined ? (old.get(entryName(entry)) ?? []) : entry;
  });
  const shaping = then.destinations.find(({ connection }) => connection === index.destination)!;
  return {
    ...now,
    source: then.source,
    rowSecurity: then.rowSecurity,
    destinations: now.destinations.map((destination) =>
      destination.connection === index.destination
        ? { ...destination, ...Object.fromEntries(INDEX_SHAPING_KEYS.map((key) => [key, shaping[key]])) }
        : destination,
    ),
    indexes: union(kept, restored),
  };
}
