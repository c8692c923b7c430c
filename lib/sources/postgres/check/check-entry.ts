import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { toReport, type Path, type Problem } from '@/lib/model/errors';
import { errorAt, hasErrors, warningAt } from '@/lib/model/problem';
import { analyzeSql, CLOCK_WORDS } from '../analyze-sql';
import { policiesBehindFunctions } from '../bind/row-security';
import { usesOf, type Use } from '../bind/uses';
import { compiledQuery } from '../build/build-documents';
import type { BoundEntry } from '../catalog/bound-entry';
import { findColumn } from '../compile/operand';
import type { Database } from '../connection/database';
import { fieldProblems } from './field-problems';
import { joinProblems } from './join-problems';
import { rootProblems } from './root-problems';

const UNFOLLOWED = 'which live sync and incremental runs cannot follow';

/** Everything that the database has against an entry, the binding's errors included. Paths start at the entry. */
export async function checkEntry(source: Database, bound: BoundEntry): Promise<Problem[]> {
  if (hasErrors(bound.problems)) return bound.problems;
  const refusal = await refusalOf(source, bound);
  if (refusal) return [refusal];
  const uses = [...usesOf(bound.entry)];
  const hidden = await policiesBehindFunctions(source, uses, bound.table);
  if (hidden.length > 0) return hidden;
  const problems = [...bound.problems, ...(await rootProblems(source, bound))];
  for (const use of uses) {
    if (use.kind === 'join') problems.push(...joinProblems(bound, use));
    if (use.kind === 'field') problems.push(...fieldProblems(bound, use));
    if (use.kind === 'column' && use.role === 'filter') problems.push(...clockProblems(bound, use));
    if (use.kind === 'sql') problems.push(...(await sqlProblems(use)));
  }
  return problems;
}

/** Postgres plans the whole query and reads no row, so that what no single field shows is still found before a run. */
async function refusalOf(source: Database, bound: BoundEntry): Promise<Problem | undefined> {
  try {
    await source.read((client) => client.query(`${compiledQuery(bound, PLAIN_ENCODING).sql({})} limit 0`));
    return undefined;
  } catch (error) {
    const { code, message, remedy } = toReport(error);
    if (code === 'row_security') return errorAt([], code, message, remedy);
    if (code !== 'source_query' && code !== 'source_permission') throw error;
    return errorAt([], 'query_refused', message, remedy);
  }
}

async function sqlProblems({ sql, path }: Use & { kind: 'sql' }): Promise<Problem[]> {
  const { readsOtherTables, volatile } = await analyzeSql(sql);
  const remedy = 'Use a relation or an "exists" filter, or schedule a repair.';
  return [
    ...(readsOtherTables
      ? [warningAt(path, 'sql_reads_tables', `This SQL reads other tables, ${UNFOLLOWED}`, remedy)]
      : []),
    ...(volatile ? [volatileWarning(path, 'This SQL depends on the clock, the session or chance')] : []),
  ];
}

function clockProblems({ table }: BoundEntry, use: Use & { kind: 'column'; role: 'filter' }): Problem[] {
  const values = 'value' in use.filter ? [use.filter.value].flat() : [];
  const word = values.find((value) => CLOCK_WORDS.test(`${value}`));
  if (word === undefined || findColumn(table(use.table), use.column).type.category !== 'D') return [];
  return [volatileWarning([...use.path.slice(0, -1), 'value'], `"${word}" moves with the clock`)];
}

function volatileWarning(path: Path, what: string): Problem {
  const remedy = 'Index the column and filter when searching, or schedule a repair.';
  return warningAt(path, 'sql_volatile', `${what}, ${UNFOLLOWED}`, remedy);
}
