import { uniqBy } from 'es-toolkit';
import { entryName } from '@/lib/model/definition/pipeline';
import { passed, warned, type PreflightCheck } from '@/lib/model/runs/preflight';
import type { BoundEntry } from '../catalog/bound-entry';
import { unfollowedOf } from '../check/unfollowed';
import { findColumn } from '../compile/operand';
import type { Database } from '../connection/database';
import { keyless } from '../cursors';
import { holdsRows, revealsColumns, type Member } from '../log/members';
import { quoteTable, tableLabel } from '../quote';
import type { Route } from '../routes/routes';

const UNFOLLOWABLE = new Map([
  ['v', 'is a view'],
  ['m', 'is a materialized view'],
  ['f', 'is a foreign table'],
]);

const BY_PASS = 'Passes follow it instead, which takes longer.';

/** Whether every change to the tables reaches the log with the values that lead to its documents. */
export function tableChecks(routes: Route[], members: Member[]): PreflightCheck[] {
  const checks = members.filter(holdsRows).flatMap((member) => checkMember(member, routes[member.of] as Route) ?? []);
  if (checks.length > 0) return uniqBy(checks, (check) => check.sql ?? check.message);
  return [passed('Replica identity', 'A delete or a move in any mapped table reveals the documents that it affects.')];
}

/** Postgres refuses the application's own updates of a published table whose old rows it cannot log. */
export function canLogOldRows({ identity, virtualColumns }: Member): boolean {
  return identity === 'full' ? !virtualColumns : identity.length > 0;
}

/** A warning, where the log cannot show every change that matters to this route. */
export function checkMember(member: Member, { table, link, parent, followed }: Route): PreflightCheck | undefined {
  if (followed) return undefined;
  const label = tableLabel(member);
  const kind = member.logged ? UNFOLLOWABLE.get(member.kind) : 'is unlogged';
  if (kind) {
    const named =
      member.kind === 'v' && !parent ? ' So is this view, once "follows" names the tables that it reads.' : '';
    const remedy = `Ordinary tables are followed at once.${named}`;
    return warned(`Table ${label}`, `${label} ${kind}, so its changes are not in the log. ${BY_PASS}`, { remedy });
  }

  const generated = link.find((name) => findColumn(table, name).generatedFrom);
  if (generated) {
    const message = `${label}.${generated} is a generated column, which the log leaves out, and documents are found by it. ${BY_PASS}`;
    return warned(`Table ${label}`, message, { remedy: 'Key or join on ordinary columns.' });
  }

  const name = `Replica identity of ${label}`;
  const sufficient = revealsColumns(member, link);
  if (member.virtualColumns && (member.identity === 'full' || !sufficient)) {
    const message = `${label} has virtual generated columns, so it cannot be published with full replica identity. ${BY_PASS}`;
    return warned(name, message, {
      remedy: `Make a unique index that includes ${link.join(', ')} its replica identity.`,
    });
  }
  if (sufficient) return undefined;

  const message =
    member.identity.length === 0
      ? `${label} has no replica identity, so publishing it would make the application's own updates fail. ${BY_PASS}`
      : `A delete or a move in ${label} does not log the old ${link.join(', ')}, so only a pass finds the document that it left.`;
  return warned(name, message, {
    remedy: 'Have updates and deletes log the whole old row. It takes a brief lock, and the table writes more WAL.',
    sql: `alter table only ${quoteTable(member)} replica identity full;`,
    fixable: true,
  });
}

/** What the entry itself keeps the log from showing. */
export async function entryChecks(source: Database, bound: BoundEntry): Promise<PreflightCheck[]> {
  const name = entryName(bound.entry);
  if (bound.entry.key.length === 0) return [keyless(name)];
  return (await unfollowedOf(source, bound)).map(({ reason, remedy }) => warned(`SQL in ${name}`, reason, { remedy }));
}
