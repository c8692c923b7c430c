import { attemptAsync } from 'es-toolkit';
import type { TableName } from '@/lib/model/definition/relation';
import { analyzeQuery, type SqlAnalysis } from '../analyze-sql';
import type { Database } from '../connection/database';
import { READABLE_KINDS } from './list-tables';

/** All that some SQL depends on, through any number of views. */
export interface Reads {
  tables: TableName[];
  views: (TableName & { oid: number })[];
  volatile: boolean;
  functions: string[];
}

const RELATIONS = `
  select distinct c.oid, n.nspname as schema, c.relname as table,
    case when c.relkind = 'v' then pg_get_viewdef(c.oid) end as definition
  from unnest($1::text[], $2::text[]) w (schema, name)
  join pg_class c on c.relname = w.name::name join pg_namespace n on n.oid = c.relnamespace
  where ${READABLE_KINDS} and coalesce(n.nspname = w.schema::name, pg_table_is_visible(c.oid))
  order by 2, 3`;

/** It may name a table too many, where a WITH query has that table's name, and never one too few. */
export function findReads(source: Database, start: SqlAnalysis): Promise<Reads> {
  return source.read(async (client) => {
    const reads: Reads = { tables: [], views: [], volatile: false, functions: [] };
    const seen = new Set<number>();
    const waiting = [start];
    for (const { tables, volatile, clocks, functions } of waiting) {
      // Only a comparison of the row's own column with the clock can be followed.
      reads.volatile ||= volatile || clocks.length > 0;
      reads.functions.push(...functions);
      const names = [tables.map(({ schema }) => schema ?? null), tables.map(({ table }) => table)];
      const { rows } = await client.query<TableName & { oid: number; definition: string | null }>(RELATIONS, names);
      for (const { oid, definition, ...name } of rows.filter((row) => !seen.has(row.oid))) {
        seen.add(oid);
        if (definition === null) {
          reads.tables.push(name);
          continue;
        }
        reads.views.push({ ...name, oid });
        // A view may hold what a mapping may not, and then nothing is known of it.
        const [refused, analysis] = await attemptAsync(() => analyzeQuery(definition));
        if (refused) reads.volatile = true;
        else waiting.push(analysis!);
      }
    }
    return reads;
  });
}
