import pg from 'pg';
import type { SourceTable } from '../catalog/describe-tables';
import { columnOperand } from '../compile/operand';
import { fromTable } from '../quote';
import { tryStatements } from './try-statements';

/** In the planner's units: reading a few thousand rows. */
const CHEAP_SCAN = 100;

interface PlanNode {
  'Node Type': string;
  'Total Cost': number;
  'Index Cond'?: string;
  Plans?: PlanNode[];
}

/**
 * A view has no indexes, but the tables under it may serve a lookup by some of its columns. Where the planner shows
 * that they do, the view is given an index entry for those columns.
 */
export async function findViewIndexes(
  client: pg.Client,
  lookups: { table: SourceTable; columns: string[] }[],
): Promise<void> {
  const views = lookups.filter(({ table, columns }) => table.kind === 'view' && columns.length > 0);
  const statements = views.map(({ table, columns }) => {
    const equalities = columns
      .map((name) => columnOperand(table, name))
      .map(({ sql, type }) => `${sql} = (select null::${type.cast})`);
    return `explain (format json) select from ${fromTable(table)} where ${equalities.join(' and ')}`;
  });
  for (const [at, result] of (await tryStatements(client, statements)).entries()) {
    if (result instanceof pg.DatabaseError) continue;
    const [{ Plan: plan }] = (result.rows[0] as { 'QUERY PLAN': [{ Plan: PlanNode }] })['QUERY PLAN'];
    const { table, columns } = views[at]!;
    const scans = scansOf(plan);
    const sought = (scan: PlanNode): boolean => scan['Index Cond'] !== undefined;
    if (scans.some(sought) && scans.every((scan) => sought(scan) || scan['Total Cost'] < CHEAP_SCAN)) {
      table.indexes.push({ columns, unique: false });
    }
  }
}

function scansOf(node: PlanNode): PlanNode[] {
  const own = /^(Seq|Index|Index Only|Bitmap Index|Foreign|Function) Scan$/.test(node['Node Type']) ? [node] : [];
  return [...own, ...(node.Plans ?? []).flatMap(scansOf)];
}
