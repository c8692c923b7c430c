import { uniq } from 'es-toolkit';
import { IndexloomError } from '@/lib/model/errors';
import type { TableName } from '@/lib/model/relation';
import { isForbidden } from '../connection/source-error';
import { quoteTable, tableLabel } from '../quote';
import type { Source } from '../source';
import { generatedInIdentity, holdsRows, readMembers } from './members';
import { alterPublicationSql, publishGeneratedSql, readPublication } from './publication';

const PUBLISHED = `
  select nspname as schema, relname as table from pg_publication_rel
  join pg_publication p on p.oid = prpubid join pg_class c on c.oid = prrelid join pg_namespace n on n.oid = relnamespace
  where pubname = $1`;

/**
 * Postgres refuses the application's own updates of a published table whose old rows it cannot log. This changes the
 * publication so that they go through again, and says what it did.
 */
export async function protectWrites(source: Source, name: string): Promise<string | undefined> {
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
  const unfit = tables.filter(({ identity, virtualColumns }) =>
    identity === 'full' ? virtualColumns : identity.length === 0,
  );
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
