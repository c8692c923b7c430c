import { uniq, uniqBy } from 'es-toolkit';
import { failed, passed, warned, type PreflightCheck } from '@/lib/model/runs/preflight';
import type { Database } from '../connection/database';
import { databaseError, isForbidden } from '../connection/source-error';
import { serverVersion } from '../connection/survey-server';
import { generatedInIdentity, type Member } from '../log/members';
import { tableLabel } from '../quote';
import {
  alterPublicationSql,
  completePublicationSql,
  createPublicationSql,
  publishGeneratedSql,
  readPublication,
  type Publication,
} from './publication';
import { canLogOldRows } from './table-checks';

const PUBLICATION = 'Publication';
const READ_ONLY = '25006';

/** A check that passes and has `sql` stands for a change that the role is allowed to make, and that is yet to be made. */
export async function publicationCheck(source: Database, name: string, members: Member[]): Promise<PreflightCheck> {
  const tables = uniqBy(
    members.filter((member) => member.kind === 'r' && member.logged && canLogOldRows(member)),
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
  // Asked for whatever the identity is now, so that making it full later cannot break the application's updates.
  const generated = publication?.omitsGenerated ? tables.filter((table) => table.storedColumns.length > 0) : [];
  if (publication && missing.length + generated.length === 0)
    return passed(PUBLICATION, `${name} has every mapped table.`);

  const steps = [
    generated.length > 0 && [
      publishGeneratedSql(name),
      `leaves out the generated columns of ${generated.map(tableLabel).join(', ')}`,
    ],
    publication &&
      missing.length > 0 && [alterPublicationSql(name, 'add', missing), `lacks ${missing.map(tableLabel).join(', ')}`],
    !publication && [createPublicationSql(name, tables, version), 'does not exist'],
  ].filter((step) => Array.isArray(step));
  const sql = steps.map(([statement]) => statement).join('\n');
  const lack = `${name} ${steps.map(([, words]) => words).join(' and ')}`;
  try {
    await source.change(sql, 'rollback');
  } catch (error) {
    if (!isForbidden(error)) throw error;
    const readOnly = databaseError(error)?.code === READ_ONLY;
    const { standby } = await source.identify();
    const obstacle = standby
      ? 'a standby cannot'
      : readOnly
        ? 'this role is read-only, so it cannot'
        : 'this role may not';
    return failed(PUBLICATION, `${lack}, and ${obstacle} change that.`, {
      remedy: `Run this as the owner of the tables${standby ? ', on the primary' : ''}.`,
      sql,
    });
  }
  return passed(PUBLICATION, `${lack}${publication ? '' : ' yet'}. Live sync sees to that when it starts.`, {
    sql,
    fixable: true,
  });
}

/** A publication keeps its settings through an upgrade, and Postgres 18 then refuses these tables' updates. */
export async function upgradeChecks(source: Database, name: string, members: Member[]): Promise<PreflightCheck[]> {
  const tables = uniq(members.filter((member) => generatedInIdentity(member).length > 0).map(tableLabel));
  if (tables.length === 0 || (await source.read(serverVersion)) >= 180_000) return [];
  const message = `After an upgrade to Postgres 18, updates of ${tables.join(', ')} fail until ${name} publishes generated columns.`;
  const remedy = `Stop live sync before that upgrade, or right after it run: ${publishGeneratedSql(name)}`;
  return [warned('Upgrade to Postgres 18', message, { remedy })];
}

/** A warning, where live sync has gone on without the publication that it asked for. */
export function checkPublished(member: Member, name: string, publication?: Publication): PreflightCheck | undefined {
  if (member.published === 'whole' && publication?.complete) return undefined;
  const message = `The publication ${name} does not give every change in ${tableLabel(member)}, so passes follow it.`;
  const sql = publication && !member.published ? alterPublicationSql(name, 'add', [member]) : undefined;
  return warned(PUBLICATION, message, {
    remedy: sql ? 'Run this as the owner of the table.' : 'Preflight gives the SQL that mends it.',
    sql,
  });
}
