import type { Client } from 'pg';
import type { TableName } from '@/lib/model/relation';
import { quoteName, quoteTable } from '../quote';

export interface Publication {
  oid: number;
  /** It sends every operation, each under the name of the partition that it happened in. */
  complete: boolean;
  /** True from Postgres 18 on, unless it was told to publish stored generated columns. */
  omitsGenerated: boolean;
}

export async function readPublication(client: Client, name: string): Promise<Publication | undefined> {
  const { rows } = await client.query<Publication>(
    `select oid, pubinsert and pubupdate and pubdelete and pubtruncate and not pubviaroot as complete,
       coalesce(to_jsonb(p) ->> 'pubgencols' <> 's', false) as "omitsGenerated"
     from pg_publication p where pubname = $1`,
    [name],
  );
  return rows[0];
}

// Partitions are published one by one. Through their root, a later partition with no replica identity would be
// published too, and the application's own updates of it would fail.
function listed(tables: TableName[]): string {
  return tables.map((table) => `only ${quoteTable(table)}`).join(', ');
}

export function createPublicationSql(name: string, tables: TableName[], serverVersion: number): string {
  // Postgres 18 refuses updates under full identity unless stored generated columns are published.
  const options = serverVersion >= 180_000 ? ' with (publish_generated_columns = stored)' : '';
  return `create publication ${quoteName(name)}${tables.length > 0 ? ` for table ${listed(tables)}` : ''}${options};`;
}

export function alterPublicationSql(name: string, change: 'add' | 'drop', tables: TableName[]): string {
  return `alter publication ${quoteName(name)} ${change} table ${listed(tables)};`;
}

export function completePublicationSql(name: string): string {
  const options = "publish = 'insert, update, delete, truncate', publish_via_partition_root = false";
  return `alter publication ${quoteName(name)} set (${options});`;
}

export function publishGeneratedSql(name: string): string {
  return `alter publication ${quoteName(name)} set (publish_generated_columns = stored);`;
}
