import type { Client } from 'pg';
import type { Column, Table } from '@/lib/model/catalog';
import type { TableName } from '@/lib/model/definition/relation';
import type { Database } from '../connection/database';
import { describeTypes, type SourceType } from './describe-types';
import { READABLE_KINDS, SUMMARY_COLUMNS } from './list-tables';

/** A column, with what only the compiler needs to know of it. */
export interface SourceColumn extends Column {
  type: SourceType;
  /** Quoted; absent for the database's default. */
  collation?: string;
  readable: boolean;
}

export interface SourceTable extends Table {
  columns: SourceColumn[];
  /** Reading it also reads inheritance children, which its unique indexes do not cover. */
  inherited: boolean;
  /** The arrays and JSON that an index can search for one key. */
  ginColumns: string[];
}

function names(relation: string, numbers: string): string {
  return `array(select attname from unnest(${numbers}) with ordinality k (number, position)
    join pg_attribute on attrelid = ${relation} and attnum = k.number order by k.position)`;
}

function keyEnd(relation: string, numbers: string): string {
  return `(select json_build_object('schema', nspname, 'table', relname, 'columns', ${names(relation, numbers)})
    from pg_class e join pg_namespace s on s.oid = e.relnamespace where e.oid = ${relation})`;
}

const INDEX_COLUMNS = names('c.oid', '(i.indkey::int2[])[:i.indnkeyatts - 1]');

const TABLES = `
  with wanted as (
    select distinct c.oid from unnest($1::text[], $2::text[]) w (schema, name)
    join pg_namespace n on n.nspname = w.schema::name and n.nspname::text = w.schema
    join pg_class c on c.relnamespace = n.oid and c.relname = w.name::name and c.relname::text = w.name
    where ${READABLE_KINDS}
  ), keys as (
    select side.oid, json_agg(json_build_object('name', f.conname, 'from', ${keyEnd('f.conrelid', 'f.conkey')},
      'to', ${keyEnd('f.confrelid', 'f.confkey')}) order by f.conname, f.oid) as list
    from pg_constraint f, lateral (select f.conrelid union select f.confrelid) side (oid)
    where f.contype = 'f' and f.conparentid = 0 and coalesce(side.oid in (select oid from wanted), false)
    group by side.oid
  )
  select ${SUMMARY_COLUMNS},
    (select coalesce(json_agg(json_strip_nulls(json_build_object(
        'name', a.attname, 'oid', a.atttypid::int8, 'display', format_type(a.atttypid, a.atttypmod),
        'nullable', not a.attnotnull,
        'readable', has_schema_privilege(n.oid, 'usage') and has_column_privilege(c.oid, a.attnum, 'select'),
        'collation', (select format('%s.%I', collnamespace::regnamespace, collname) from pg_collation
          where oid = a.attcollation and collname <> 'default'),
        'generatedFrom', case when a.attgenerated <> '' then array(
          select i.attname from pg_attribute i where i.attrelid = c.oid and i.attnum <> a.attnum and i.attnum in (
            select d.refobjsubid from pg_depend d where d.refobjid = c.oid and d.refclassid = 'pg_class'::regclass
              and (d.classid, d.objid, d.objsubid) in (('pg_class'::regclass, c.oid, a.attnum), ('pg_attrdef'::regclass,
                (select oid from pg_attrdef where adrelid = c.oid and adnum = a.attnum), 0)))
          order by i.attnum) end)) order by a.attnum), '[]')
      from pg_attribute a where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped) as columns,
    coalesce((select to_json(${INDEX_COLUMNS}) from pg_index i where i.indrelid = c.oid and i.indisprimary), '[]')
      as "primaryKey",
    (select coalesce(json_agg(json_build_object('columns', ${INDEX_COLUMNS}, 'unique', i.indisunique)
        order by i.indexrelid), '[]')
      from pg_index i
      where i.indrelid = c.oid and i.indisvalid and i.indpred is null and i.indexprs is null
        and (select amname from pg_class x join pg_am m on m.oid = x.relam where x.oid = i.indexrelid) in ('btree', 'hash')
    ) as indexes,
    to_json(array(select a.attname from pg_index i
      cross join unnest(i.indkey::int2[], i.indclass::oid[]) part (number, class)
      join pg_attribute a on a.attrelid = c.oid and a.attnum = part.number
      join pg_opclass o on o.oid = part.class join pg_am m on m.oid = o.opcmethod
      where i.indrelid = c.oid and i.indisvalid and i.indpred is null and m.amname = 'gin'
        and o.opcname in ('array_ops', 'jsonb_ops', 'jsonb_path_ops'))) as "ginColumns",
    coalesce(keys.list, '[]') as "foreignKeys",
    row_security_active(c.oid) as "rowSecurity",
    c.relkind = 'r' and c.relhassubclass as inherited
  from wanted full join keys using (oid) join pg_class c using (oid) join pg_namespace n on n.oid = c.relnamespace
  order by n.nspname, c.relname`;

interface TableRow extends Omit<SourceTable, 'columns'> {
  columns: (Omit<SourceColumn, 'type'> & { oid: number; display: string })[];
}

/** Tables that do not exist are left out, and so are queries. */
export function describeTables(source: Database, tables: TableName[]): Promise<SourceTable[]> {
  return source.read((client) => readTables(client, tables));
}

export async function readTables(client: Client, tables: TableName[]): Promise<SourceTable[]> {
  const named = tables.filter(({ query }) => query === undefined);
  const parameters = [named.map(({ schema }) => schema), named.map(({ table }) => table)];
  const { rows } = await client.query<TableRow>(TABLES, parameters);
  const oids = rows.flatMap(({ columns }) => columns.map(({ oid }) => oid));
  const types = await describeTypes(client, oids);
  return rows.map((table) => ({
    ...table,
    columns: table.columns.map(({ oid, display, ...column }) => ({ ...column, type: { ...types.get(oid)!, display } })),
  }));
}
