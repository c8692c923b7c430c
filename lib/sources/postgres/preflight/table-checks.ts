import { uniqBy } from 'es-toolkit';
import { entryName } from '@/lib/model/definition/pipeline';
import { failed, passed, warned, type PreflightCheck } from '@/lib/model/runs/preflight';
import { analyzeSql } from '../analyze-sql';
import { usesOf } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import { keyless } from '../cursors';
import { holdsRows, revealsColumns, type Member } from '../log/members';
import { quoteTable, tableLabel } from '../quote';
import { columnIn } from '../routes/root-keys';
import type { Route } from '../routes/routes';

const UNFOLLOWABLE = new Map([
  ['v', 'is a view'],
  ['m', 'is a materialized view'],
  ['f', 'is a foreign table'],
]);

/** Whether every change to the tables reaches the log with the values that lead to its documents. */
export function tableChecks(routes: Route[], members: Member[]): PreflightCheck[] {
  const checks = members.filter(holdsRows).flatMap((member) => checkMember(member, routes[member.of] as Route) ?? []);
  if (checks.length > 0) return uniqBy(checks, (check) => check.sql ?? check.message);
  return [passed('Replica identity', 'A delete or a move in any mapped table reveals the documents that it affects.')];
}

function checkMember(member: Member, { table, link }: Route): PreflightCheck | undefined {
  const label = tableLabel(member);
  const remedy = 'Map the tables beneath it, or use scheduled full, incremental or repair runs.';
  const kind = member.logged ? UNFOLLOWABLE.get(member.kind) : 'is unlogged';
  if (kind) return failed(`Table ${label}`, `${label} ${kind}, so its changes are not in the log.`, { remedy });
  const generated = link.find((name) => columnIn(table, name).generatedFrom);
  if (generated) {
    return failed(
      `Table ${label}`,
      `${label}.${generated} is a generated column, which the log leaves out, and documents are found by it.`,
      {
        remedy: 'Key or join on ordinary columns, or use scheduled runs.',
      },
    );
  }

  const name = `Replica identity of ${label}`;
  const sufficient = revealsColumns(member, link);
  if (member.virtualColumns && (member.identity === 'full' || !sufficient)) {
    return failed(
      name,
      `${label} has virtual generated columns, so it cannot be published with full replica identity.`,
      {
        remedy: `Make a unique index that includes ${link.join(', ')} its replica identity.`,
      },
    );
  }
  if (sufficient) return undefined;
  const message =
    member.identity.length === 0
      ? `${label} has no replica identity, so publishing it would make the application's own updates fail.`
      : `A delete or a move in ${label} does not log the old ${link.join(', ')}, so its document could not be found.`;
  return failed(name, message, {
    remedy: 'Have updates and deletes log the whole old row. It takes a brief lock, and the table writes more WAL.',
    sql: `alter table only ${quoteTable(member)} replica identity full;`,
    fixable: true,
  });
}

/** What the entry itself keeps live sync from following. */
export async function entryChecks({ entry }: BoundEntry): Promise<PreflightCheck[]> {
  const name = entryName(entry);
  if (entry.key.length === 0) return [keyless(name)];
  const checks: PreflightCheck[] = [];
  for (const use of usesOf(entry)) {
    if (use.kind !== 'sql') continue;
    const { readsOtherTables, volatile } = await analyzeSql(use.sql);
    if (!readsOtherTables && !volatile) continue;
    const message = `${use.sql} reads ${volatile ? 'the clock or the session' : 'other tables'}, which live sync cannot follow.`;
    checks.push(warned(`SQL in ${name}`, message, { remedy: 'Use a relation in its place, or schedule a repair.' }));
  }
  return checks;
}
