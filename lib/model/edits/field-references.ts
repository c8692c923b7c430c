// Every key that names a field, and how it follows one that is renamed or moved. An engine's own settings in `options`
// are passed on as written, so they are not read here.
import { isEqual, mapKeys } from 'es-toolkit';
import type { IndexEntry, Pipeline } from '../definition/pipeline';
import type { Path } from '../errors';
import { setAt, valueAt } from './at-path';
import { entryPath, outline } from './outline';

/** By a field's old dotted name, the names that now lead to it from the top of the document. */
export type NewNames = ReadonlyMap<string, string[]>;

const OWN_PRIMARY_KEY: Path = ['options', 'meilisearch', 'primaryKey'];
/** These take only a field at the top, so they do not follow one into an object. */
const TOP_REFERENCES: Path[] = [['softDelete', 'field'], ['split', 'field'], OWN_PRIMARY_KEY];

export function followInEntry(entry: IndexEntry, newNames: NewNames): IndexEntry {
  return TOP_REFERENCES.reduce(
    (followed, path) => {
      const names = newNames.get(valueAt(entry, path) as string);
      return names?.length === 1 ? setAt(followed, path, names[0]) : followed;
    },
    followInSearch(entry, newNames),
  );
}

function followInSearch(entry: IndexEntry, newNames: NewNames): IndexEntry {
  const follow = (name: string): string => newNames.get(name)?.join('.') ?? name;
  const { search, tests } = entry;
  const rankBy = search?.rankBy?.map((sort) => ({ ...sort, field: follow(sort.field) }));
  const followed = tests?.map((test) => {
    const { filters } = test;
    if (!filters) return test;
    // Two filters cannot have one name, and the values of neither may be lost.
    const isTaken = (name: string): boolean => Object.hasOwn(filters, name) && follow(name) === name;
    return { ...test, filters: mapKeys(filters, (_, name) => (isTaken(follow(name)) ? name : follow(name))) };
  });
  return { ...entry, ...(rankBy && { search: { ...search, rankBy } }), ...(followed && { tests: followed }) };
}

/** The keys outside the entry at `position`. They speak of other entries too, which must not be left without the field. */
export function followAroundEntry(pipeline: Pipeline, position: number, newNames: NewNames): Pipeline {
  const { indexes } = pipeline;
  const entry = indexes[position]!;
  const has = (one: IndexEntry, name: string): boolean =>
    outline(pipeline, entryPath(indexes.indexOf(one))).some(({ names }) => names.join('.') === name);

  const keyedByDestination = indexes.filter((one) => valueAt(one, OWN_PRIMARY_KEY) === undefined);
  const destinations = pipeline.destinations.map((destination) => {
    const { primaryKey } = destination;
    if (primaryKey === undefined || !keyedByDestination.includes(entry) || has(entry, primaryKey)) return destination;
    const [name, inner] = newNames.get(primaryKey) ?? [];
    const follows = name !== undefined && inner === undefined && keyedByDestination.every((one) => has(one, name));
    return follows ? { ...destination, primaryKey: name } : destination;
  });

  // Entries that share an index may rank and filter by each other's fields.
  const sharing = indexes.filter((one) => one !== entry && one.index !== undefined && isEqual(one.index, entry.index));
  const isGone = (name: string): boolean => ![entry, ...sharing].some((one) => has(one, name));
  const gone = new Map(sharing.length > 0 ? [...newNames].filter(([old]) => isGone(old)) : []);
  return {
    ...pipeline,
    destinations,
    indexes: indexes.map((one) => (sharing.includes(one) && !one.allColumns ? followInSearch(one, gone) : one)),
  };
}
