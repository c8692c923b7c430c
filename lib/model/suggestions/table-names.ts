import type { TableName } from '../definition/relation';

export function sameTable(one: TableName, other: TableName): boolean {
  return one.schema === other.schema && one.table === other.table && one.query === other.query;
}

/** One text for each table, whatever its names hold. */
export function tableId({ schema, table, query }: TableName): string {
  return JSON.stringify(query === undefined ? [schema, table] : [schema, table, query]);
}

/** How a mapping names a table: `public` is left unsaid. */
export function tableKeys({ schema, table }: TableName): { schema?: string; table: string } {
  return schema === 'public' ? { table } : { schema, table };
}

/** How people name it. */
export function shortName({ schema, table }: TableName): string {
  return schema === 'public' ? table : `${schema}.${table}`;
}
