import type { Client } from 'pg';
import type { TableSummary } from '@/lib/model/catalog';
import type { TableName } from '@/lib/model/definition/relation';
import { queryRows, type Database } from '../connection/database';

/** Over `pg_class c` and `pg_namespace n`. A partitioned table is seldom analyzed, so its partitions are added up. */
export const SUMMARY_COLUMNS = `
  n.nspname as schema, c.relname as table,
  case c.relkind when 'r' then 'table' when 'p' then 'partitioned' when 'v' then 'view'
    when 'm' then 'materialized_view' else 'foreign' end as kind,
  case when c.relkind = 'p' then (
      with recursive part (oid) as (select c.oid union all select inhrelid from pg_inherits, part where inhparent = part.oid)
      select sum(p.reltuples::float8) from part join pg_class p using (oid) where p.relkind <> 'p' and p.reltuples >= 0)
    when c.relkind <> 'v' and c.reltuples >= 0 then c.reltuples::float8 end as rows`;

export const READABLE_KINDS = `c.relkind in ('r', 'p', 'v', 'm', 'f')`;

const TABLES = `
  select ${SUMMARY_COLUMNS}
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where ${READABLE_KINDS} and not c.relispartition and n.nspname !~ '^(pg_|information_schema$|indexloom(_queue)?$)'
    and has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select')
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
  order by n.nspname <> 'public', n.nspname, c.relname`;

/** What the role may read, without partitions, the tables of extensions and Indexloom's own. */
export function listTables(source: Database): Promise<TableSummary[]> {
  return source.read(readTableList);
}

export async function readTableList(client: Client): Promise<TableSummary[]> {
  return (await client.query<TableSummary>(TABLES)).rows;
}

const KEY_HOLDERS = `
  select distinct n.nspname as schema, c.relname as table
  from pg_attribute a join pg_type t on t.oid = a.atttypid
  join pg_class c on c.oid = a.attrelid join pg_namespace n on n.oid = c.relnamespace
  where (t.typcategory = 'A' or t.typname in ('json', 'jsonb')) and strpos(lower(replace(a.attname, '_', '')), $1) > 0
    and ${READABLE_KINDS} and not c.relispartition and n.nspname !~ '^(pg_|information_schema$|indexloom(_queue)?$)'
    and has_column_privilege(c.oid, a.attnum, 'select')
  order by 1, 2 limit 100`;

/** Tables with an array or a JSON column whose name holds this word, case and underscores aside. */
export function listKeyHolders(source: Database, word: string): Promise<TableName[]> {
  return queryRows<TableName>(source, KEY_HOLDERS, { values: [word] });
}
