// From the entries as they are written to those that are built: one for each value of `forEach`, with references read,
// and with the fields that `routing` and `split` add. Runs and plans know only these, and know them by name.
import { omit } from 'es-toolkit';
import type { Environment } from '../connections/resolve';
import { setAt } from '../edits/at-path';
import { IndexloomError, type Path, type Problem } from '../errors';
import { LIMITS } from './limits';
import { CHUNK_FIELD } from './passages';
import { entryName, type IndexEntry, type Pipeline } from './pipeline';
import { variablesOf } from './references';
import { isRouted, withRouting } from './routing';
import type { SearchTest } from './search';

type Entries = Pick<Pipeline, 'indexes'>;

/** The value of each variable. */
type Choice = Map<string, string | number>;

export function countVariants({ forEach = {} }: IndexEntry): number {
  return Object.values(forEach).reduce((count, values) => count * values.length, 1);
}

function choicesOf(entry: IndexEntry): Choice[] {
  return Object.entries(entry.forEach ?? {}).reduce<Choice[]>(
    // Past the limit the entry is refused, so the rest need not be made.
    (choices, [name, values]) =>
      choices.flatMap((choice) => values.map((value) => new Map(choice).set(name, value))).slice(0, LIMITS.indexes),
    [new Map()],
  );
}

/** A reference that `env` lacks stays in a filter, and gives an index a name that only serves to compare it. */
export function variantsOf(written: IndexEntry, env: Environment = {}): IndexEntry[] {
  return choicesOf(written).map((choice) => {
    let entry: IndexEntry = omit(written, ['forEach']);
    for (const { path, from, name } of variablesOf(written)) {
      const value = from === 'var' ? choice.get(name) : env[name]?.trim() || undefined;
      if (value !== undefined) entry = setAt(entry, path, value);
    }
    const suffix = [...choice.values()].map((value) => `_${value}`).join('');
    if (suffix) entry.name = entryName(entry) + suffix;
    if (entry.index)
      entry.index = (typeof entry.index === 'string' ? entry.index : `env_${entry.index.env.toLowerCase()}`) + suffix;
    entry.tests &&= entry.tests.flatMap(({ only = {}, ...test }) =>
      Object.entries(only).every(([name, value]) => `${choice.get(name)}` === `${value}`) ? test : [],
    );
    if (entry.split) entry.fields = [...(entry.fields ?? []), CHUNK_FIELD];
    return withRouting(entry);
  });
}

export function allEntries({ indexes }: Entries, env?: Environment): IndexEntry[] {
  return indexes.flatMap((entry) => variantsOf(entry, env));
}

export function enabledEntries(pipeline: Entries, env?: Environment): IndexEntry[] {
  return allEntries(pipeline, env).filter((entry) => entry.enabled !== false);
}

export function variantNames(written: IndexEntry): string[] {
  return written.forEach ? variantsOf(written).map(entryName) : [entryName(written)];
}

/** What a name stands for: one variant, or all those of the entry that is written under it. */
export function entriesNamed(pipeline: Entries, name: string, env?: Environment): IndexEntry[] {
  const written = pipeline.indexes[writtenAt(pipeline, name)];
  const variants = written ? variantsOf(written, env) : [];
  return written && entryName(written) === name ? variants : variants.filter((entry) => entryName(entry) === name);
}

/** Adds a search test for the index of this name, and not for the other values of its `forEach`. */
export function withTest(pipeline: Pipeline, name: string, test: SearchTest): Pipeline {
  const at = writtenAt(pipeline, name);
  const written = pipeline.indexes[at];
  if (!written) throw new IndexloomError('not_found', `The newest version has no index "${name}".`);
  const choice = choicesOf(written)[variantNames(written).indexOf(name)];
  const added = choice?.size ? { ...test, only: Object.fromEntries(choice) } : test;
  return setAt(pipeline, ['indexes', at, 'tests'], [...(written.tests ?? []), added]);
}

/** Where the entry with this name, or with a variant of this name, is written. */
export function writtenAt({ indexes }: Entries, name: string): number {
  const own = indexes.findIndex((entry) => entryName(entry) === name);
  return own >= 0
    ? own
    : indexes.findIndex((entry) => name.startsWith(entryName(entry)) && variantNames(entry).includes(name));
}

/** The entry and those that share its index, in the file's order. It counts even when it is disabled. */
export function sharingIndex(pipeline: Entries, entry: IndexEntry, env?: Environment): IndexEntry[] {
  if (entry.index === undefined) return [entry];
  return allEntries(pipeline, env).flatMap((other) => {
    if (entryName(other) === entryName(entry)) return entry;
    return other.enabled !== false && other.index === entry.index ? other : [];
  });
}

/** Gives problems whose paths start at a variant the paths of what is written, from the pipeline's root. */
export function asWritten(pipeline: Entries, entry: IndexEntry, problems: Problem[]): Problem[] {
  if (problems.length === 0) return [];
  const position = writtenAt(pipeline, entryName(entry));
  const written = pipeline.indexes[position]?.fields?.length ?? 0;
  function place(path: Path): Path {
    if (path[0] !== 'fields' || typeof path[1] !== 'number') return path;
    const at = path[1] - Number(isRouted(entry));
    if (at < 0) return ['routing'];
    return entry.split && at === written ? ['split'] : ['fields', at, ...path.slice(2)];
  }
  return problems.map((problem) => ({ ...problem, path: ['indexes', position, ...place(problem.path)] }));
}

/** For what is about to use the entries for real. */
export function assertVariablesSet(entries: IndexEntry[], env: Environment = {}): void {
  for (const entry of entries) {
    const unset = variablesOf(entry).find(({ from, name }) => from === 'env' && !env[name]?.trim());
    if (!unset) continue;
    throw new IndexloomError(
      'unset_variable',
      `The index "${entryName(entry)}" reads ${unset.name}, which is not set.`,
      {
        remedy: 'Set it for the web server, for every worker, and for this command.',
      },
    );
  }
}
