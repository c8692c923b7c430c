import { isEqual, omit, uniqWith } from 'es-toolkit';
import type { Table } from '../catalog';
import { entryName, type IndexEntry } from '../definition/pipeline';
import { tableOf, type TableName } from '../definition/relation';
import { tableKeys } from '../suggestions/table-names';
import { quotedColumn } from './kinds';

/** The entry on a query that gives the same rows as its table, so that its fields go on working. */
export function withQueryRoot(entry: IndexEntry, table: Table | undefined): IndexEntry {
  const { schema, table: name } = tableOf(entry);
  const from = [...(schema === 'public' ? [] : [schema]), name].map(quotedColumn).join('.');
  const key = entry.key ?? table?.primaryKey ?? [];
  const match = Object.fromEntries(key.map((column) => [column, column]));
  const logged = table?.kind === 'table' || table?.kind === 'partitioned';
  const own = logged && key.length > 0 ? [{ ...tableKeys({ schema, table: name }), match }] : [];
  const follows = uniqWith([...own, ...(entry.follows ?? [])], isEqual);
  return {
    ...omit(entry, ['schema', 'table']),
    name: entryName(entry),
    sql: `select * from ${from}`,
    key,
    ...(follows.length > 0 && { follows }),
  };
}

/** A table is followed by itself, so what a query followed goes with the query. */
export function withTableRoot(entry: IndexEntry, table: TableName): IndexEntry {
  return { ...omit(entry, entry.sql === undefined ? ['schema'] : ['schema', 'sql', 'follows']), ...tableKeys(table) };
}
