import { difference, union, uniqBy } from 'es-toolkit';
import { entryName, type IndexEntry } from '@/lib/model/pipeline';
import { tableOf } from '@/lib/model/relation';
import { quoteTable } from '@/lib/postgres/quote';
import { readMembers, type Member } from '@/lib/postgres/replication/members';
import type { Source } from '@/lib/postgres/source';
import { generationsOfIndex, REBUILD_REQUESTED, type Generation } from '@/lib/store/generations';
import type { Job } from './job';
import type { Lane } from './lane';

/**
 * The lane's entries, with `exclude` made to cover what `allColumns` must not begin to publish: an excluded column
 * under a new name and, in a rebuild that nobody asked for, every column that the index does not have.
 */
export async function withMirrorsKept(job: Job, lane: Lane): Promise<IndexEntry[]> {
  const { entries } = lane.target;
  const last = entries.some(({ allColumns }) => allColumns) && (await generationsOfIndex(job.db, lane));
  const earlier = last && (last.find(({ state }) => state === 'current') ?? last.at(-1));
  if (!earlier) return entries;
  const isAutomatic =
    job.run.mode === 'live' &&
    earlier.runId === job.run.id &&
    earlier.signature === lane.signature &&
    earlier.rebuildReason !== REBUILD_REQUESTED;

  const roots = await readRoots(job.source, entries);
  return entries.map((entry, at) => {
    const root = roots[at];
    if (!entry.allColumns || !root) return entry;
    const names = root.columnNumbers.map(([name]) => name);
    if (isAutomatic) {
      const had = earlier.plan.entries.find(({ name }) => name === entryName(entry))?.fields?.map(({ name }) => name);
      const written = entry.fields?.map(({ name }) => name) ?? [];
      const kept = difference(had ?? [], [...written, ...renamed(earlier, entry, root).map(({ now }) => now)]);
      return { ...entry, exclude: difference(names, kept) };
    }
    const moved = renamed(earlier, entry, root);
    const gone = difference(
      moved.map(({ name }) => name),
      names,
    );
    return {
      ...entry,
      exclude: union(
        difference(entry.exclude ?? [], gone),
        moved.map(({ now }) => now),
      ),
    };
  });
}

/** For the next generation to remember: each column that a name in `exclude` stands for, or has stood for. */
export async function excludedColumns(job: Job, lane: Lane): Promise<Generation['excluded']> {
  const entries = lane.target.entries.filter(({ allColumns, exclude }) => allColumns && exclude?.length);
  if (entries.length === 0) return [];
  const remembered = (await generationsOfIndex(job.db, lane)).flatMap(({ excluded }) => excluded);
  const roots = await readRoots(job.source, entries);
  return entries.flatMap((entry, at) => {
    const scope = { entry: entryName(entry), table: roots[at]?.oid ?? 0 };
    const columns = [
      ...remembered,
      ...(roots[at]?.columnNumbers ?? []).map(([name, number]) => ({ ...scope, name, number })),
    ];
    const own = columns.filter(
      (one) => one.entry === scope.entry && one.table === scope.table && entry.exclude?.includes(one.name),
    );
    return uniqBy(own, ({ number }) => number);
  });
}

/** The columns that a name in `exclude` once stood for, and what each is called now. */
function renamed({ excluded }: Generation, entry: IndexEntry, root: Member): { name: string; now: string }[] {
  const names = new Map(root.columnNumbers.map(([name, number]) => [number, name]));
  return excluded
    .filter((one) => one.entry === entryName(entry) && one.table === root.oid && entry.exclude?.includes(one.name))
    .map(({ name, number }) => ({ name, now: names.get(number) ?? name }))
    .filter(({ name, now }) => name !== now);
}

async function readRoots(source: Source, entries: IndexEntry[]): Promise<(Member | undefined)[]> {
  const tables = entries.map(tableOf);
  const members = await source.read((client) => readMembers(client, tables, ''));
  return tables.map((table) => members.find((member) => quoteTable(member) === quoteTable(table)));
}
