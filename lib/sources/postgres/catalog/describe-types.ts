import type { Client } from 'pg';
import type { ColumnType } from '@/lib/model/catalog';

/** An array of a domain over an array is no array of the inner items, so there the domain stays. */
const WRAPS = `(t.typtype = 'd' or t.typcategory = 'A' and t.typelem <> 0) and not (u.is_array and t.typcategory = 'A')`;

const TYPES = `
  with recursive unwrapped (root, oid, is_array, is_domain) as (
    select oid, oid, false, false from unnest($1::oid[]) oid
    union all
    select u.root, case when t.typtype = 'd' then t.typbasetype else t.typelem end,
      u.is_array or t.typtype <> 'd', u.is_domain or t.typtype = 'd'
    from unwrapped u join pg_type t on t.oid = u.oid
    where ${WRAPS}
  )
  select u.root as oid, format_type(u.root, null) as display, t.typname as base, t.typcategory as category,
    u.is_array as array, u.is_domain as domain,
    case when n.nspname = 'pg_catalog' then format_type(t.oid, -1) else format('%I.%I', n.nspname, t.typname) end
      || case when u.is_array then '[]' else '' end as cast,
    case when t.typtype = 'e' then
      array(select enumlabel::text from pg_enum where enumtypid = t.oid order by enumsortorder) end as labels
  from unwrapped u join pg_type t on t.oid = u.oid join pg_namespace n on n.oid = t.typnamespace
  where not (${WRAPS})`;

export type SourceType = ColumnType & { domain: boolean };

export async function describeTypes(client: Client, oids: number[]): Promise<Map<number, SourceType>> {
  const { rows } = await client.query<SourceType & { oid: number; labels: string[] | null }>(TYPES, [
    [...new Set(oids)],
  ]);
  return new Map(rows.map(({ oid, labels, ...type }) => [oid, labels ? { ...type, enumLabels: labels } : type]));
}
