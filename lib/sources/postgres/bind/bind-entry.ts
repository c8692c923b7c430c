import { attemptAsync } from 'es-toolkit';
import type { Client } from 'pg';
import { withAllColumns } from '@/lib/model/definition/all-columns';
import type { IndexEntry, RowSecurity } from '@/lib/model/definition/pipeline';
import { tableOf, type TableName } from '@/lib/model/definition/relation';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { IndexloomError, toReport, type Problem } from '@/lib/model/errors';
import { errorAt, hasErrors } from '@/lib/model/problem';
import { brokenRules } from '@/lib/model/validation/validate-entries';
import { validateForDatabase } from '@/lib/model/validation/validate-source';
import type { BoundEntry } from '../catalog/bound-entry';
import { readQuery } from '../catalog/describe-query';
import { readTables, type SourceTable } from '../catalog/describe-tables';
import { compileQuery } from '../compile/compile-query';
import { columnsOf } from '../compile/join';
import type { Database } from '../connection/database';
import { fromTable, tableLabel } from '../quote';
import { findViewIndexes } from './find-view-indexes';
import { mirrorProblems } from './mirror-problems';
import { nameProblems } from './name-problems';
import { neverTrueProblems } from './never-true';
import { rowSecurityProblems } from './row-security';
import { sqlKey, tryConstants, tryExpressions } from './try-expressions';
import { joinsOfUse, usesOf } from './uses';

const SESSION = `
  select current_user as role,
    case when to_regcollation('pg_catalog."und-x-icu"') is null then '"default"' else '"und-x-icu"' end as "caseCollation"`;

/** Reads no rows. A mapping that does not fit the database gives `problems`, and does not throw. */
export function bindEntry(source: Database, entry: IndexEntry): Promise<BoundEntry> {
  return source.read((client) => bind(client, entry, source.rowSecurity));
}

async function bind(client: Client, written: IndexEntry, rowSecurity: RowSecurity): Promise<BoundEntry> {
  const names = [...usesOf(written)].filter(({ kind }) => kind === 'root' || kind === 'join').map(({ table }) => table);
  const tables = new Map((await readTables(client, names)).map((table) => [fromTable(table), table]));
  const [refused, selected] = await attemptAsync(() => queryOf(client, written));
  if (selected) tables.set(fromTable(selected), selected);
  const find = (name: TableName): SourceTable | undefined => tables.get(fromTable(name));
  const table = (name: TableName): SourceTable => find(name) ?? missing(name);
  const root = find(tableOf(written));
  const fields = withAllColumns(
    written,
    root?.columns.filter(({ readable }) => readable),
  );
  const entry = { ...written, key: written.key ?? root?.primaryKey ?? [], fields };
  const session = (await client.query<Pick<BoundEntry, 'role' | 'caseCollation'>>(SESSION)).rows[0]!;

  const uses = [...usesOf(entry)];
  // A query that cannot be described has its own problem, and is no missing table.
  const named = refused ? uses.filter(({ kind }) => kind !== 'root') : uses;
  const problems = [
    ...(refused ? queryProblems(entry, refused) : []),
    ...(await nameProblems(client, named, find, session.role)),
  ];
  const blocked = new Set(problems.map(({ path }) => path.join()));
  if (written.query !== undefined) problems.push(...validateForDatabase(written));
  if (root) problems.push(...mirrorProblems(written, root));
  const hidden = rowSecurity === 'refuse' ? await rowSecurityProblems(client, uses, find, session.role) : [];
  const usable = uses.filter(
    (use) => find(use.table)?.columns.some(({ readable }) => readable) && !blocked.has(use.path.join()),
  );
  const tried = await tryExpressions(client, usable, table);
  // Every expression on such a table is refused for the same reason.
  problems.push(...hidden, ...tried.problems.filter(({ code }) => hidden.length === 0 || code !== 'row_security'));
  const sqlType: BoundEntry['sqlType'] = (name, sql) => tried.types.get(sqlKey(name, sql))!;
  const bound = { entry, keyDeclared: written.key !== undefined, table, sqlType, ...session, problems };
  if (hasErrors(problems)) return bound;
  problems.push(...brokenRules({ ...entry, key: written.key }));
  if (hasErrors(problems)) return bound;
  problems.push(...neverTrueProblems(bound, uses));

  const joins = uses
    .flatMap((use) => (use.kind === 'join' && !use.followed ? joinsOfUse(bound, use) : []))
    .map(({ join }) => ({ table: join.far, columns: columnsOf(join, 'far') }));
  await findViewIndexes(client, [{ table: root!, columns: entry.key }, ...joins]);
  const query = compileQuery(bound, PLAIN_ENCODING);
  problems.push(...query.problems, ...(await tryConstants(client, query)));
  return bound;
}

async function queryOf(client: Client, entry: IndexEntry): Promise<SourceTable | undefined> {
  const { query } = tableOf(entry);
  return query === undefined ? undefined : readQuery(client, query);
}

function queryProblems(entry: IndexEntry, error: unknown): Problem[] {
  const { code, message, remedy } = toReport(error);
  if (code !== 'invalid_sql' && code !== 'row_security') throw error;
  return entry.sql === undefined ? brokenRules(entry) : [errorAt(['sql'], code, message, remedy)];
}

function missing(name: TableName): never {
  throw new IndexloomError('table_missing', `There is no table or view ${tableLabel(name)}.`);
}
