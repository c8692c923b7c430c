import { uniq } from 'es-toolkit';
import type { Client } from 'pg';
import type { TableName } from '@/lib/model/definition/relation';
import { IndexloomError } from '@/lib/model/errors';
import type { Database } from '../connection/database';
import { isForbidden } from '../connection/source-error';
import { generatedInIdentity, holdsRows, readMembers } from '../log/members';
import { quoteName, quoteTable, tableLabel } from '../quote';
import { canLogOldRows } from './table-checks';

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

const PUBLISHED = `
  select nspname as schema, relname as table from pg_publication_rel
  join pg_publication p on p.oid = prpubid join pg_class c on c.oid = prrelid join pg_namespace n on n.oid = relnamespace
  where pubname = $1`;

/**
 * Postgres refuses the application's own updates of a published table whose old rows it cannot log. This changes the
 * publication so that they go through again, and says what it did.
 */
export async function protectWrites(source: Database, name: string): Promise<string | undefined> {
  const [publication, listed, members] = await source.read(async (client) => {
    const tables = (await client.query<TableName>(PUBLISHED, [name])).rows;
    return [await readPublication(client, name), tables, await readMembers(client, tables, name)] as const;
  });
  const isPartitioned = (at: number): boolean => members.some((member) => member.of === at && !holdsRows(member));
  // A partitioned table that is listed publishes its partitions, and can only be taken out whole.
  const tables = members.filter(
    (member) =>
      holdsRows(member) && (quoteTable(member) === quoteTable(listed[member.of]!) || isPartitioned(member.of)),
  );
  const unfit = tables.filter((table) => !canLogOldRows(table));
  const generated = publication?.omitsGenerated ? tables.filter((table) => generatedInIdentity(table).length > 0) : [];
  if (unfit.length + generated.length === 0) return undefined;

  const [harmed, why, sql, outcome] =
    unfit.length > 0
      ? [
          unfit,
          'for lack of a usable replica identity',
          alterPublicationSql(name, 'drop', uniq(unfit.map(({ of }) => listed[of]!))),
          'no longer has the table',
        ]
      : [generated, 'because generated columns are not published', publishGeneratedSql(name), 'now publishes them'];
  const harm = `Postgres refuses updates of ${uniq(harmed.map(tableLabel)).join(', ')} under the publication ${name}, ${why}.`;
  try {
    await source.change(sql);
    return `${harm} The publication ${outcome}.`;
  } catch (cause) {
    if (!isForbidden(cause)) throw cause;
    throw new IndexloomError('publication_blocks_writes', harm, {
      remedy: "Run this now, as the publication's owner.",
      sql,
      cause,
    });
  }
}
