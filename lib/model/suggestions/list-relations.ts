// No foreign key can stand on an array or inside JSON, so these relations are told by the names of columns.
import { maxBy, uniqBy } from 'es-toolkit';
import pluralize from 'pluralize';
import type { Column, Table } from '../catalog';
import type { TableName } from '../definition/relation';
import { plainName } from './column-names';
import type { FoundRelation } from './relations';
import { tableId, tableKeys } from './table-names';

const KEY_SUFFIX = /_(id|uuid|key)s?$/;

/** What a table's rows are called in the name of a column: `order_line` for `OrderLines`. */
export function rowName({ table }: TableName): string {
  return pluralize.singular(plainName(table));
}

export function holdsKeys({ type }: Column): boolean {
  return type.array || type.base === 'json' || type.base === 'jsonb';
}

/** The table that an array or a JSON column is named after: `tags` for `tag_ids` and for `featured_tag_ids`. */
export function namedTable<Named extends TableName>(
  owner: TableName,
  column: Column,
  tables: Named[],
): Named | undefined {
  if (!holdsKeys(column)) return undefined;
  const name = plainName(column.name);
  // An array of words that is called `tags` holds the tags themselves.
  if (!KEY_SUFFIX.test(name) && column.type.category === 'S') return undefined;
  const stem = pluralize.singular(name.replace(KEY_SUFFIX, ''));
  const fitting = tables.filter(
    (table) => stem === rowName(table) || (KEY_SUFFIX.test(name) && stem.endsWith(`_${rowName(table)}`)),
  );
  return maxBy(fitting, (table) => rowName(table).length + Number(table.schema === owner.schema) / 2);
}

/** From the table's own arrays and JSON, and from those of its neighbours that are named after it. */
export function listRelations(table: Table, neighbours: Table[]): (FoundRelation & { role: string })[] {
  const tables = uniqBy([table, ...neighbours], tableId);
  return tables.flatMap((owner) =>
    owner.columns.flatMap((column) => {
      const named = namedTable(owner, column, tables);
      const [key, ...more] = named?.primaryKey ?? [];
      if (!named || key === undefined || more.length > 0) return [];
      const name = plainName(column.name);
      const stem = name.replace(KEY_SUFFIX, '');
      const many = column.type.array || pluralize.isPlural(name);
      // JSON that is called `brand` is the brand, and has its key inside.
      const inside = !column.type.array && !KEY_SUFFIX.test(name) && !many;
      const paths = column.type.array ? {} : { matchPath: { [column.name]: inside ? [key] : [] } };
      const common = { held: column.type.array ? 'array' : 'json', role: name } as const;
      const outward = {
        ...common,
        name: many ? pluralize(stem) : stem,
        kind: many ? ('has_many' as const) : ('belongs_to' as const),
        relation: { ...tableKeys(named), match: { [column.name]: key }, ...paths },
      };
      const inward = {
        ...common,
        name: pluralize(owner.table),
        kind: 'has_many' as const,
        relation: { ...tableKeys(owner), match: { [key]: column.name }, ...paths },
      };
      return [...(owner === table ? [outward] : []), ...(named === table ? [inward] : [])];
    }),
  );
}
