import { compact } from 'es-toolkit';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { allEntries, entriesNamed } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';

/** By the entry's name or, where only one entry fits, by its index or its table. One with `forEach` gives several. */
export function chooseEntries(pipeline: Pipeline, name: string | undefined): { name: string; variants: IndexEntry[] } {
  const wanted = name?.trim();
  const fits = ({ index, table }: IndexEntry): boolean => wanted === undefined || [index, table].includes(wanted);
  const fitting = [pipeline.indexes, allEntries(pipeline, process.env)].map((entries) => entries.filter(fits));
  const names = [wanted, ...fitting.map(([only, other]) => only && !other && entryName(only))];
  const found = compact(names).map((each) => ({ name: each, variants: entriesNamed(pipeline, each, process.env) }));
  return (
    found.find(({ variants }) => variants.length > 0) ?? refuse('index', wanted, allEntries(pipeline).map(entryName))
  );
}

export function chooseEntry(pipeline: Pipeline, name: string | undefined): IndexEntry {
  return chooseEntries(pipeline, name).variants[0]!;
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
