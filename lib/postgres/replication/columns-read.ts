import { analyzeSql } from '../analyze-sql';
import type { BoundEntry } from '../bind/bind-entry';
import { usesOf } from '../bind/uses';
import type { SourceTable } from '../catalog/describe-tables';

/** For each table, every column whose change can change a document. It may name too many, and never too few. */
export async function columnsRead(bound: BoundEntry): Promise<Map<SourceTable, Set<string>>> {
  const read = new Map<SourceTable, Set<string>>();
  for (const use of usesOf(bound.entry)) {
    const table = bound.table(use.table);
    const all = table.columns.map((column) => column.name);
    const columns = read.get(table) ?? new Set();
    read.set(table, columns);
    const add = (names: string[]): void => names.forEach((name) => columns.add(name));

    // The primary key orders related rows. Without one, the whole row does.
    if (use.kind === 'join') add(table.primaryKey.length > 0 ? table.primaryKey : all);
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
