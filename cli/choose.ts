import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';

/** By the entry's name or, where only one entry fits, by its index or its table. */
export function chooseEntry({ indexes }: Pipeline, name: string | undefined): IndexEntry {
  const wanted = name?.trim();
  const fitting = indexes.filter((entry) => wanted === undefined || [entry.index, entry.table].includes(wanted));
  const entry = indexes.find((entry) => entryName(entry) === wanted) ?? (fitting.length === 1 ? fitting[0] : undefined);
  return entry ?? refuse('index', wanted, indexes.map(entryName));
}

export function chooseDestination({ destinations }: Pipeline, name: string | undefined): Destination {
  const wanted = name?.trim();
  const [only, ...others] = destinations.filter(({ connection }) => wanted === undefined || connection === wanted);
  const names = destinations.map(({ connection }) => connection);
  return only && others.length === 0 ? only : refuse('destination', wanted, names);
}

function refuse(option: string, wanted: string | undefined, names: string[]): never {
  const message =
    wanted === undefined ? `Say which ${option} with --${option}.` : `The file has no ${option} "${wanted}".`;
  const remedy = `It has ${names.length > 0 ? names.map((name) => `"${name}"`).join(', ') : 'none'}.`;
  throw new IndexloomError('invalid_usage', message, { remedy });
}
