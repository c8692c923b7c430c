import { entryName } from '@/lib/model/definition/pipeline';
import { analyzeSql } from '../analyze-sql';
import { usesOf } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import type { Reads } from '../catalog/find-reads';
import { followedViews } from '../check/unfollowed';
import type { Database } from '../connection/database';
import { routesOf, type Route } from '../routes/routes';
import { holdsRows, readMembers, type Member } from './members';

/** What an entry wants to hear of one of its routes. */
export interface Watch {
  entry: string;
  route: Route;
  reads: Set<string>;
  /** The tables that the route's rows are in. */
  members: Member[];
  /** On an entry's root: the views that its `follows` stand in for. */
  views?: Reads['views'];
}

export async function watchesOf(source: Database, entries: BoundEntry[], publication: string): Promise<Watch[]> {
  const watches: Omit<Watch, 'members'>[] = [];
  for (const bound of entries) {
    const read = await columnsRead(bound);
    const views = await followedViews(source, bound);
    for (const route of routesOf(bound)) {
      const reads = read.get(route.table) ?? new Set();
      watches.push({ entry: entryName(bound.entry), route, reads, ...(!route.parent && { views }) });
    }
  }
  const members = await source.read((client) =>
    readMembers(
      client,
      watches.map(({ route }) => route.table),
      publication,
    ),
  );
  return watches.map((watch, at) => ({
    ...watch,
    members: members.filter((member) => member.of === at && holdsRows(member)),
  }));
}

/** For each table, every column whose change can change a document. It may name too many, and never too few. */
async function columnsRead(bound: BoundEntry): Promise<Map<SourceTable, Set<string>>> {
  const read = new Map<SourceTable, Set<string>>();
  for (const use of usesOf(bound.entry)) {
    const table = bound.table(use.table);
    const all = table.columns.map((column) => column.name);
    const columns = read.get(table) ?? new Set();
    read.set(table, columns);
    const add = (names: string[]): void => names.forEach((name) => columns.add(name));

    // The primary key orders related rows. Without one, the whole row does. A view or SQL may read any column.
    if (use.kind === 'join') add(table.primaryKey.length > 0 && !use.followed ? table.primaryKey : all);
    if (use.kind === 'column' && use.role !== 'cursor') add([use.column]);
    if (use.kind === 'sql') {
      const named = (await analyzeSql(use.sql)).columns;
      add(named.every((name) => all.includes(name)) ? named : all);
    }
  }
  // The log never carries a generated column, so its inputs stand for it.
  for (const [table, columns] of read) {
    for (const { name, generatedFrom = [] } of table.columns) {
      if (columns.has(name)) generatedFrom.forEach((input) => columns.add(input));
    }
  }
  return read;
}
