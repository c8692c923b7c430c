import { difference, omit, union, uniqBy } from 'es-toolkit';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import type { NumberedColumns } from '@/lib/sources/feed';
import { generationsOfIndex, type Generation } from '@/lib/store/generations/generations';
import { REBUILD_REQUESTED } from '@/lib/store/generations/marks';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import { holderOf } from './lifecycle';

/**
 * The lane's entries, with `exclude` made to cover what `allColumns` must not begin to publish: an excluded column
 * under a new name and, in a rebuild that nobody asked for, every column that the index does not have.
 */
export async function withMirrorsKept(job: Job, lane: Lane): Promise<IndexEntry[]> {
  const { entries } = lane.target;
  const earlier = entries.some(({ allColumns }) => allColumns) && holderOf(await generationsOfIndex(job.db, lane));
  if (!earlier) return entries;
  const isAutomatic =
    job.run.mode === 'live' &&
    earlier.runId === job.run.id &&
    lane.fits(earlier) &&
    earlier.rebuildReason !== REBUILD_REQUESTED;

  const roots = await job.source.numberColumns(entries);
  return entries.map((entry, at) => {
    const root = roots[at];
    if (!entry.allColumns || !root) return entry;
    const names = root.columns.map(([name]) => name);
    const excluded = renamed(earlier, entry, root, entry.exclude);
    const renamedTo = excluded.map(({ now }) => now);
    if (!isAutomatic) {
      const gone = excluded.map(({ name }) => name).filter((name) => !names.includes(name));
      return { ...entry, exclude: union(difference(entry.exclude ?? [], gone), renamedTo) };
    }
    const fields = earlier.plan.entries.find(({ name }) => name === entryName(entry))?.fields ?? [];
    const had = fields.slice(entry.fields?.length).map(({ name }) => name);
    // With no numbers to go by, a column that is gone may have been renamed, so it is an error that names it.
    if (earlier.columns.length === 0 && difference(had, names).length > 0)
      return { ...omit(entry, ['allColumns', 'exclude']), fields };
    const kept = [...had, ...renamed(earlier, entry, root, had).map(({ now }) => now)];
    return { ...entry, exclude: union(difference(names, kept), renamedTo) };
  });
}

/** Every column, under the name in `exclude` that once stood for it, or else under its own. */
export async function columnsToRemember(job: Job, lane: Lane): Promise<Generation['columns']> {
  const entries = lane.target.entries.filter(({ allColumns }) => allColumns);
  if (entries.length === 0) return [];
  const remembered = (await generationsOfIndex(job.db, lane)).flatMap(({ columns }) => columns);
  const roots = await job.source.numberColumns(entries);
  return entries.flatMap((entry, at) => {
    const root = roots[at];
    if (!root) return [];
    const now = root.columns.map(([name, number]) => ({
      entry: entryName(entry),
      table: root.table,
      name,
      number,
    }));
    return uniqBy([...named(remembered, entry, root, entry.exclude), ...now], ({ number }) => number);
  });
}

function named(
  columns: Generation['columns'],
  entry: IndexEntry,
  root: NumberedColumns,
  names: string[] = [],
): Generation['columns'] {
  return columns.filter(
    (one) => one.entry === entryName(entry) && one.table === root.table && names.includes(one.name),
  );
}

/** The columns that these names once stood for, and that are called something else now. */
function renamed(
  { columns }: Generation,
  entry: IndexEntry,
  root: NumberedColumns,
  names?: string[],
): { name: string; now: string }[] {
  const current = new Map(root.columns.map(([name, number]) => [number, name]));
  return named(columns, entry, root, names)
    .map(({ name, number }) => ({ name, now: current.get(number) ?? name }))
    .filter(({ name, now }) => name !== now);
}
