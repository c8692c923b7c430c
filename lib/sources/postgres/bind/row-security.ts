import pg from 'pg';
import type { TableName } from '@/lib/model/definition/relation';
import { toReport, type Path, type Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { embedSql } from '../analyze-sql';
import type { SourceTable } from '../catalog/describe-tables';
import type { Database } from '../connection/database';
import { isTimeout, sourceError } from '../connection/source-error';
import { fromTable, quoteName, tableLabel } from '../quote';
import { tryStatements } from './try-statements';
import type { Use } from './uses';

type Find = (name: TableName) => SourceTable | undefined;

const APPLY = 'To index only what the policies show, set "rowSecurity: apply" on the pipeline.';
const PROBE_TIMEOUT_MS = 1500;

/** The problem, if this is Postgres refusing a query because a policy could hide rows from it. */
export function policyRefusal(error: pg.DatabaseError, path: Path): Problem | undefined {
  const { code, message, remedy } = toReport(sourceError(error));
  return code === 'row_security' ? errorAt(path, code, message, remedy) : undefined;
}

/** Tables whose policies apply to the role, and views over such tables. Only for a source that refuses policies. */
export async function rowSecurityProblems(
  client: pg.Client,
  uses: Use[],
  find: Find,
  role: string,
): Promise<Problem[]> {
  const reads = uses.filter(({ kind }) => kind === 'root' || kind === 'join');
  const tables = reads
    .filter((use) => find(use.table)?.rowSecurity)
    .map(({ table, path }) => ({
      ...errorAt(
        [...path, 'table'],
        'row_security',
        `Row-level security on ${tableLabel(table)} may hide rows from the role "${role}"`,
        `To index every row, let the role bypass it. ${APPLY}`,
      ),
      sql: `ALTER ROLE ${quoteName(role)} BYPASSRLS;`,
    }));

  // Whose rights a view reads with, through any number of other views, is for Postgres to work out.
  const views = reads.filter((use) => find(use.table)?.kind === 'view');
  const results = await tryStatements(
    client,
    views.map(({ table }) => `select from ${fromTable(table)} limit 0`),
  );
  const throughViews = views.flatMap(({ table, path }, at) => {
    const result = results[at];
    const refusal = result instanceof pg.DatabaseError && policyRefusal(result, [...path, 'table']);
    if (!refusal) return [];
    const message = `Row-level security may hide rows from the view ${tableLabel(table)}: ${result.message}`;
    const remedy = `To index every row, give BYPASSRLS to the view's owner or, if it is security_invoker, to "${role}". ${APPLY}`;
    return [{ ...refusal, message, remedy }];
  });
  return [...tables, ...throughViews];
}

/** A function meets a policy only once it runs, so each expression and each column of a view is tried on one row. */
export async function policiesBehindFunctions(source: Database, uses: Use[], find: Find): Promise<Problem[]> {
  const probes = uses.flatMap((use) => {
    const inView = use.kind === 'column' && find(use.table)?.kind === 'view';
    const value = use.kind === 'sql' ? embedSql(use.sql) : inView ? quoteName(use.column) : undefined;
    return value ? [{ ...use, value }] : [];
  });
  if (probes.length === 0 || source.rowSecurity === 'apply') return [];
  return source.read(
    async (client) => {
      if (!(await client.query('select from pg_class where relrowsecurity limit 1')).rowCount) return [];
      const problems: Problem[] = [];
      for (const { table, path, value } of probes) {
        const [result] = await tryStatements(client, [`select (${value}) is null from ${fromTable(table)} limit 1`]);
        if (!(result instanceof pg.DatabaseError)) continue;
        // A slow source is not tried further: a run's own first read fails in the same words.
        if (isTimeout(result)) break;
        problems.push(...[policyRefusal(result, path) ?? []].flat());
      }
      return problems;
    },
    { timeoutMs: PROBE_TIMEOUT_MS },
  );
}
