import type { Client } from 'pg';
import type { TableName } from '@/lib/model/definition/relation';

/** A mapped table, or one of its partitions or inheritance children. Changes are logged against these. */
export interface Member extends TableName {
  oid: number;
  /** The position of the mapped table that it belongs to. */
  of: number;
  /** `pg_class.relkind`. */
  kind: string;
  logged: boolean;
  /** Changes when the table is truncated or rewritten. */
  file: number;
  /** The columns whose old values the log carries. */
  identity: string[] | 'full';
  /** By name. A column that is dropped and added again has a new number. */
  columnNumbers: [string, number][];
  /** Outside UTF-8: each column's name as the log spells it, with one character for each byte. */
  loggedNames: [name: string, logged: string][];
  storedColumns: string[];
  /** Postgres 18 refuses to update such a table while it is published with full identity. */
  virtualColumns: boolean;
  /** What the publication says of it: null when it is left out. */
  published: 'whole' | 'partly' | null;
  /** Changes when it is taken out of the publication and put back. */
  membership: number | null;
}

const MEMBERS = `
  with recursive tree (oid, of) as (
    select c.oid, (mapped.position - 1)::int
    from unnest($1::text[], $2::text[]) with ordinality mapped (schema, name, position)
    join pg_namespace n on n.nspname = mapped.schema
    join pg_class c on c.relnamespace = n.oid and c.relname = mapped.name
    union select inhrelid, of from tree join pg_inherits on inhparent = tree.oid
  ),
  published as materialized (select schemaname, tablename, to_jsonb(t) ->> 'rowfilter' as filter from pg_publication_tables t where pubname = $3)
  select c.oid, tree.of, n.nspname as schema, c.relname as table, c.relkind as kind,
    c.relpersistence = 'p' as logged, c.relfilenode as file,
    case when c.relreplident = 'f' then to_json(text 'full') else to_json(array(
      select attname from pg_index join pg_attribute on attrelid = indrelid and attnum = any ((indkey::int2[])[0:indnkeyatts - 1])
      where indrelid = c.oid and indisvalid and indimmediate
        and case c.relreplident when 'd' then indisprimary when 'i' then indisreplident else false end)) end as identity,
    to_json(array(select json_build_array(attname, attnum) from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped)) as "columnNumbers",
    to_json(array(select json_build_array(attname, encode(convert_to(attname, encoding), 'hex'))
      from pg_attribute, current_setting('server_encoding') encoding
      where attrelid = c.oid and attnum > 0 and encoding <> 'UTF8')) as "loggedNames",
    to_json(array(select attname from pg_attribute where attrelid = c.oid and attgenerated = 's' and not attisdropped)) as "storedColumns",
    exists (select from pg_attribute where attrelid = c.oid and attgenerated = 'v' and not attisdropped) as "virtualColumns",
    case when published.tablename is null then null
      when published.filter is not null or to_jsonb(link) ->> 'prattrs' is not null then 'partly' else 'whole' end as published,
    link.oid as membership
  from tree join pg_class c on c.oid = tree.oid join pg_namespace n on n.oid = c.relnamespace
  left join published on (published.schemaname, published.tablename) = (n.nspname, c.relname)
  left join pg_publication_rel link on link.prrelid = c.oid and link.prpubid = (select oid from pg_publication where pubname = $3)
  order by tree.of, c.oid`;

export async function readMembers(client: Client, tables: TableName[], publication: string): Promise<Member[]> {
  // A query has no members, whatever table has its name.
  const values = [
    tables.map(({ schema, query }) => (query === undefined ? schema : null)),
    tables.map((table) => table.table),
    publication,
  ];
  const { rows } = await client.query<Member>(MEMBERS, values);
  return rows.map((member) => ({
    ...member,
    loggedNames: member.loggedNames.map(([name, hex]) => [name, Buffer.from(hex, 'hex').toString('latin1')]),
  }));
}

/** A partitioned table holds no rows itself. */
export function holdsRows(member: Member): boolean {
  return member.kind !== 'p';
}

/** Whether a delete or a move would reveal the old values of these columns. */
export function revealsColumns({ identity }: Pick<Member, 'identity'>, columns: string[]): boolean {
  return identity === 'full' || columns.every((column) => identity.includes(column));
}

/** The generated columns that its updates log. From Postgres 18, a publication that leaves them out makes those fail. */
export function generatedInIdentity(member: Member): string[] {
  return member.storedColumns.filter((column) => revealsColumns(member, [column]));
}
