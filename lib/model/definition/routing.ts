import type { Path } from '../errors';
import type { IndexEntry } from './pipeline';
import { shapeOf, type Shape } from './shape';

/**
 * For an engine that routes, an entry's `routing` column becomes the first field of its documents, under this name.
 * So it is built, hashed and compared like any other. The writer takes it out, and puts it back when it reads.
 */
export const ROUTING_FIELD = '_routing';

export function isRouted(entry: IndexEntry): boolean {
  return entry.routing !== undefined && entry.fields?.[0]?.name === ROUTING_FIELD;
}

/** The shapes of what the engine stores. */
export function storedShapes(entry: IndexEntry, path: Path = []): Shape[] {
  return shapeOf(entry.fields ?? [], [], path).slice(Number(isRouted(entry)));
}

export function withRouting(entry: IndexEntry): IndexEntry {
  if (entry.routing === undefined) return entry;
  return {
    ...entry,
    fields: [{ name: ROUTING_FIELD, column: entry.routing, type: 'keyword' }, ...(entry.fields ?? [])],
  };
}

/** For an engine that does not route. */
export function withoutRouting<Entry extends IndexEntry>(entry: Entry): Entry {
  return isRouted(entry) ? { ...entry, routing: undefined, fields: entry.fields!.slice(1) } : entry;
}
