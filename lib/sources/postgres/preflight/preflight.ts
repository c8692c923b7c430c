import { assertPassed, type PreflightCheck } from '@/lib/model/runs/preflight';
import type { BoundEntry } from '../catalog/bound-entry';
import type { Database } from '../connection/database';
import { readMembers } from '../log/members';
import { routesOf } from '../routes/routes';
import type { ReplicationNames } from '../slots/names';
import { publishGeneratedSql } from './publication';
import { publicationCheck, upgradeChecks } from './publication-check';
import { serverChecks } from './server-checks';
import { entryChecks, tableChecks } from './table-checks';

/** Everything that live sync needs. It changes nothing. */
export async function preflight(
  source: Database,
  entries: BoundEntry[],
  names: ReplicationNames,
): Promise<PreflightCheck[]> {
  return [...(await serverChecks(source, names.slot)), ...(await mappingChecks(source, entries, names.publication))];
}

/** Runs what preflight can mend. A table is never published before its replica identity is right. */
export async function fixPreflight(
  source: Database,
  entries: BoundEntry[],
  { publication }: ReplicationNames,
): Promise<void> {
  if ((await source.identify()).standby) return;
  const found = await mappingChecks(source, entries, publication);
  // On Postgres 18, full identity would otherwise break the updates of a table that is published already.
  if (found.some(({ sql }) => sql?.includes(publishGeneratedSql(publication))))
    await source.change(publishGeneratedSql(publication));
  for (const { status, fixable, sql } of found) {
    if (status !== 'ok' && fixable && sql) await source.change(sql);
  }
  const checks = await mappingChecks(source, entries, publication);
  if (checks.every((check) => check.status !== 'failed')) await publish(source, checks);
}

/** Brings the publication in step with these entries, or throws rather than let a change be missed. */
export async function publishEntries(source: Database, entries: BoundEntry[], publication: string): Promise<void> {
  const checks = await mappingChecks(source, entries, publication);
  assertPassed(checks);
  await publish(source, checks);
}

async function publish(source: Database, checks: PreflightCheck[]): Promise<void> {
  for (const { status, sql } of checks) if (status === 'ok' && sql) await source.change(sql);
}

async function mappingChecks(source: Database, entries: BoundEntry[], publication: string): Promise<PreflightCheck[]> {
  const routes = entries.flatMap(routesOf);
  const members = await source.read((client) =>
    readMembers(
      client,
      routes.map((route) => route.table),
      publication,
    ),
  );
  return [
    ...(await Promise.all(entries.map((entry) => entryChecks(source, entry)))).flat(),
    ...tableChecks(routes, members),
    await publicationCheck(source, publication, members),
    ...(await upgradeChecks(source, publication, members)),
  ];
}
