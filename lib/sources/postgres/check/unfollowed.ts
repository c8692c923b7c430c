// The parts of a mapping whose value can change while no mapped row does.
import { uniqBy } from 'es-toolkit';
import type { ColumnType } from '@/lib/model/catalog';
import { isParent, type Field } from '@/lib/model/definition/field';
import { entryName } from '@/lib/model/definition/pipeline';
import type { Path, Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import { analyzeSql, CLOCK_WORDS, type ClockComparison } from '../analyze-sql';
import { usesOf, type Use } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import type { Database } from '../connection/database';
import { tableLabel } from '../quote';
import { routesOf } from '../routes/routes';

const BY_PASS = 'so its changes reach the index only with the next pass';
const DATES = ['timestamptz', 'timestamp', 'date'];
/** Postgres's own functions are judged by name. One that is merely stable, such as to_char, reads no table. */
const CHANGING_FUNCTIONS = `
  select distinct proname as name from pg_proc
  where proname = any($1) and provolatile <> 'i' and pronamespace <> 'pg_catalog'::regnamespace
    and not exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = pg_proc.oid and deptype = 'e')`;

/** The columns that one use compares with the clock, whether or not that can be followed. */
async function comparisonsOf(bound: BoundEntry, use: Use): Promise<(ClockComparison & { followed: boolean })[]> {
  const typeOf = (name: string): ColumnType | undefined =>
    bound.table(use.table).columns.find((column) => column.name === name)?.type;
  const judged = (comparison: ClockComparison): ClockComparison & { followed: boolean } => {
    const type = typeOf(comparison.column);
    return { ...comparison, followed: type !== undefined && !type.array && DATES.includes(type.base) };
  };
  if (use.kind === 'sql') return (await analyzeSql(use.sql)).clocks.map(judged);
  if (use.kind !== 'column' || use.role !== 'filter' || typeOf(use.column)?.category !== 'D') return [];
  const values = 'value' in use.filter ? [use.filter.value].flat().map(String) : [];
  return values
    .filter((value) => CLOCK_WORDS.test(value))
    .map((word) => judged({ column: use.column, word: word.trim().toLowerCase() }));
}

/** The comparisons with the clock that are followed exactly. */
export async function clockComparisons(bound: BoundEntry): Promise<(ClockComparison & { table: SourceTable })[]> {
  const found = [];
  for (const use of usesOf(bound.entry)) {
    for (const { followed, ...comparison } of await comparisonsOf(bound, use))
      if (followed) found.push({ ...comparison, table: bound.table(use.table) });
  }
  return found;
}

/** A warning for each part that only a pass can follow. */
export async function unfollowedProblems(source: Database, bound: BoundEntry): Promise<Problem[]> {
  const problems: Problem[] = [];
  const volatile = (path: Path, what: string): number =>
    problems.push(
      warningAt(
        path,
        'sql_volatile',
        `${what}, ${BY_PASS}`,
        'A plain comparison of a date column with now is followed at once.',
      ),
    );
  for (const use of usesOf(bound.entry)) {
    const loose = (await comparisonsOf(bound, use)).find(({ followed }) => !followed);
    if (use.kind !== 'sql') {
      if (loose) volatile([...use.path.slice(0, -1), 'value'], `"${loose.word}" moves with the clock`);
      continue;
    }
    const analysis = await analyzeSql(use.sql);
    const remedy = 'A relation or an "exists" filter is followed at once.';
    if (analysis.readsOtherTables)
      problems.push(warningAt(use.path, 'sql_reads_tables', `This SQL reads other tables, ${BY_PASS}`, remedy));
    if (analysis.volatile || loose) volatile(use.path, 'This SQL depends on the clock, the session or chance');
    if (analysis.functions.length === 0) continue;
    const [called] = (
      await source.read((client) => client.query<{ name: string }>(CHANGING_FUNCTIONS, [analysis.functions]))
    ).rows;
    if (!called) continue;
    const message = `This SQL calls ${called.name}(), which is not immutable, ${BY_PASS}`;
    problems.push(
      warningAt(
        use.path,
        'sql_calls_function',
        message,
        `If it reads only its arguments, declare it IMMUTABLE. ${remedy}`,
      ),
    );
  }
  return problems;
}

/** The same, named for those who are not looking at the mapping, and with the policies that the pipeline applies. */
export async function unfollowedOf(source: Database, bound: BoundEntry): Promise<Unfollowed[]> {
  const entry = entryName(bound.entry);
  const sql = (await unfollowedProblems(source, bound)).map(({ path, message, remedy }) => {
    return { entry, reason: `${fieldNames(bound.entry.fields, path).join('.') || 'A filter'}: ${message}.`, remedy };
  });
  const guarded = routesOf(bound).filter(({ table }) => source.rowSecurity === 'apply' && table.rowSecurity);
  const policies = guarded.map(({ table }) => ({
    entry,
    reason: `The policies of ${tableLabel(table)} may read anything, ${BY_PASS}.`,
  }));
  return uniqBy([...sql, ...policies], ({ reason }) => reason);
}

/** The names of the fields that a path leads through. */
function fieldNames(fields: Field[], [key, position, ...rest]: Path): string[] {
  const field = key === 'fields' ? fields[Number(position)] : undefined;
  return field ? [field.name, ...fieldNames(isParent(field) ? field.fields : [], rest)] : [];
}
