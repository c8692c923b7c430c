// The parts of a mapping whose value can change while no mapped row does.
import { differenceBy, isSubset, uniqBy } from 'es-toolkit';
import type { ColumnType } from '@/lib/model/catalog';
import { isParent, type Field } from '@/lib/model/definition/field';
import { entryName } from '@/lib/model/definition/pipeline';
import { hopsOf, tableOf, type Relation } from '@/lib/model/definition/relation';
import type { Path, Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import { analyzeQuery, analyzeSql, CLOCK_WORDS, type ClockComparison, type SqlAnalysis } from '../analyze-sql';
import { usesOf, type Use } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import { findReads, type Reads } from '../catalog/find-reads';
import { queryRows, type Database } from '../connection/database';
import { quoteTable, tableLabel } from '../quote';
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

/** SQL that may read other tables, and the relations that are said to lead to those. */
interface Reader {
  subject: string;
  path: Path;
  analysis: SqlAnalysis;
  follows: Relation[];
}

/** The entry's query, or its view once `follows` says what that reads. A view with none is named as any table is. */
async function rootReader({ entry, table }: BoundEntry): Promise<Reader | undefined> {
  const { follows = [] } = entry;
  const root = table(tableOf(entry));
  if (root.query !== undefined)
    return { subject: 'This query', path: ['sql'], analysis: await analyzeQuery(root.query), follows };
  if (root.kind !== 'view' || follows.length === 0) return undefined;
  return {
    subject: 'This view',
    path: ['follows'],
    analysis: await analyzeQuery(`table ${quoteTable(root)}`),
    follows,
  };
}

/** The views that `follows` stands in for. No pass would notice that one of them has been replaced. */
export async function followedViews(source: Database, bound: BoundEntry): Promise<Reads['views']> {
  const root = await rootReader(bound);
  const analyses = root?.follows.length ? [root.analysis] : [];
  for (const use of usesOf(bound.entry))
    if (use.kind === 'sql' && use.follows?.length) analyses.push(await analyzeSql(use.sql));
  const views: Reads['views'] = [];
  for (const analysis of analyses) views.push(...(await findReads(source, analysis)).views);
  return views;
}

/** A warning for each part that only a pass can follow. */
export async function unfollowedProblems(source: Database, bound: BoundEntry): Promise<Problem[]> {
  const root = await rootReader(bound);
  const problems = root ? await readerProblems(source, root, bound.entry.key) : [];
  for (const use of usesOf(bound.entry)) {
    const loose = (await comparisonsOf(bound, use)).find(({ followed }) => !followed);
    if (use.kind !== 'sql') {
      if (loose)
        problems.push(volatileWarning([...use.path.slice(0, -1), 'value'], `"${loose.word}" moves with the clock`));
      continue;
    }
    const analysis = await analyzeSql(use.sql);
    analysis.volatile ||= loose !== undefined;
    problems.push(
      ...(await readerProblems(source, { subject: 'This SQL', path: use.path, analysis, follows: use.follows ?? [] })),
    );
  }
  return problems;
}

/** `key` is given where the reader decides which documents there are. */
async function readerProblems(source: Database, reader: Reader, key?: string[]): Promise<Problem[]> {
  const { subject, path, analysis, follows } = reader;
  const problems: Problem[] = [];
  const warn = (code: string, what: string, remedy: string): number =>
    problems.push(warningAt(path, code, `${subject} ${what}, ${BY_PASS}`, remedy));
  const instead = 'A relation or an "exists" filter is followed at once.';

  const traced = key !== undefined || (follows.length > 0 && analysis.readsOtherTables);
  const reads = traced ? await findReads(source, analysis) : undefined;
  if (reads) {
    const unreached = (relations: Relation[]): string =>
      differenceBy(reads.tables, relations.flatMap(hopsOf).map(tableOf), quoteTable).map(tableLabel).join(', ');
    // A row that has left a view cannot be found by reading the view, so its key must come from the tables.
    const anchored = follows.filter((relation) => isSubset(Object.keys(hopsOf(relation)[0]!.match), key ?? []));
    const [unnamed, adrift] = [unreached(follows), unreached(anchored)];
    if (unnamed)
      warn(
        'sql_reads_tables',
        `reads ${unnamed}, which "follows" does not name`,
        'Add a relation to each under "follows".',
      );
    else if (adrift) {
      const remedy = `Start each relation under "follows" from the key (${key?.join(', ')}), and go "through" the table that holds it.`;
      warn(
        'sql_reads_tables',
        `may lose a row by a change in ${adrift}, which "follows" does not reach from the key`,
        remedy,
      );
    }
  } else if (analysis.readsOtherTables)
    warn('sql_reads_tables', 'reads other tables', `${instead} So is SQL whose tables are named under "follows".`);

  const { volatile, functions } = reads ?? analysis;
  if (volatile) problems.push(volatileWarning(path, `${subject} depends on the clock, the session or chance`));
  if (functions.length === 0) return problems;
  const [called] = await queryRows<{ name: string }>(source, CHANGING_FUNCTIONS, { values: [functions] });
  if (called)
    warn(
      'sql_calls_function',
      `calls ${called.name}(), which is not immutable`,
      `If it reads only its arguments, declare it IMMUTABLE. ${instead}`,
    );
  return problems;
}

function volatileWarning(path: Path, what: string): Problem {
  return warningAt(
    path,
    'sql_volatile',
    `${what}, ${BY_PASS}`,
    'A plain comparison of a date column with now is followed at once.',
  );
}

/** The same, named for those who are not looking at the mapping, and with the policies that the pipeline applies. */
export async function unfollowedOf(source: Database, bound: BoundEntry): Promise<Unfollowed[]> {
  const entry = entryName(bound.entry);
  const sql = (await unfollowedProblems(source, bound)).map(({ path, message, remedy }) => {
    const place = path.length === 1 ? entry : fieldNames(bound.entry.fields, path).join('.') || 'A filter';
    return { entry, reason: `${place}: ${message}.`, remedy };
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
