import type { Client } from 'pg';
import { uniqBy } from 'es-toolkit';
import type { PreflightCheck } from '@/lib/model/preflight';
import { databaseError } from '../connection/source-error';
import { tableLabel } from '../quote';
import type { Source } from '../source';
import { failed, passed } from './check-results';
import type { Member } from './members';
import { alterPublicationSql, completePublicationSql, createPublicationSql, readPublication } from './publication';
import { runStatement } from './run-statement';

const PUBLICATION = 'Publication';

/** A check that passes and has `sql` stands for a change that the role is allowed to make, and that is yet to be made. */
export async function publicationCheck(source: Source, name: string, members: Member[]): Promise<PreflightCheck> {
  const tables = uniqBy(
    members.filter((member) => member.kind === 'r' && member.logged),
    (member) => member.oid,
  );
  const [publication, version] = await source.read(
    async (client) => [await readPublication(client, name), await serverVersion(client)] as const,
  );
  const partial = tables.filter((table) => table.published === 'partly');
  if (publication && !publication.complete) {
    return failed(PUBLICATION, `${name} leaves out some operations, or publishes partitions through their root.`, {
      sql: completePublicationSql(name),
      fixable: true,
    });
  }
  if (partial.length > 0) {
    return failed(PUBLICATION, `${name} has a row filter or a column list on ${partial.map(tableLabel).join(', ')}.`, {
      sql: `${alterPublicationSql(name, 'drop', partial)}\n${alterPublicationSql(name, 'add', partial)}`,
      fixable: true,
    });
  }
  const missing = tables.filter((table) => !table.published);
  if (publication && missing.length === 0) return passed(PUBLICATION, `${name} has every mapped table.`);

  const sql = publication ? alterPublicationSql(name, 'add', missing) : createPublicationSql(name, tables, version);
  const lack = publication ? `${name} lacks ${missing.map(tableLabel).join(', ')}` : `${name} does not exist`;
  try {
    await runStatement(source, sql, 'rollback');
  } catch (error) {
    if (databaseError(error)?.code !== '42501') throw error;
    return failed(PUBLICATION, `${lack}, and this role may not change that.`, {
      remedy: 'Run this as the owner of the tables.',
      sql,
    });
  }
  return passed(PUBLICATION, `${lack} yet. Live sync sees to that when it starts.`, { sql, fixable: true });
}

async function serverVersion(client: Client): Promise<number> {
  const { rows } = await client.query<{ server_version_num: string }>('show server_version_num');
  return Number(rows[0]?.server_version_num);
}
