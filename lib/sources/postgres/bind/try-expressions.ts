import { upperFirst } from 'es-toolkit';
import pg from 'pg';
import type { TableName } from '@/lib/model/definition/relation';
import { toReport, type Path, type Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { analyzeSql, embedSql } from '../analyze-sql';
import type { SourceTable } from '../catalog/describe-tables';
import { describeTypes, type SourceType } from '../catalog/describe-types';
import type { CompiledQuery } from '../compile/compile-query';
import { MARKER, readMarkers } from '../compile/fault';
import { columnFilterSql } from '../compile/filter-sql';
import { columnOperand, familyOf, findColumn } from '../compile/operand';
import { fromTable, quoteName } from '../quote';
import { ambiguousDate } from './ambiguous-date';
import { policyRefusal } from './row-security';
import { tryStatements } from './try-statements';
import type { Use } from './uses';

interface Trial {
  statement: string;
  path: Path;
  code: string;
  /** Where Postgres's own hint would not fit. */
  remedy?: string;
  /** Set where the type of the statement's result is wanted. */
  typeKey?: string;
  /** Set where the statement only asks whether this text is read as a date. */
  date?: string;
}

const NOT_A_DATE = '22007';

export function sqlKey(table: TableName, sql: string): string {
  return `${fromTable(table)} ${sql}`;
}

/** Has Postgres plan every expression, filter and order on its own table, so that an error lands on its own field. */
export async function tryExpressions(
  client: pg.Client,
  uses: Use[],
  tableOf: (name: TableName) => SourceTable,
): Promise<{ problems: Problem[]; types: Map<string, SourceType> }> {
  const problems: Problem[] = [];
  const trials: Trial[] = [];
  for (const use of uses) {
    try {
      if (use.kind === 'sql') await analyzeSql(use.sql);
      const table = tableOf(use.table);
      const unclear = use.kind === 'column' && use.role === 'filter' ? valueProblems(use, table) : [];
      problems.push(...unclear);
      if (unclear.length === 0) trials.push(...trialsOf(use, table));
      if (use.kind === 'sql')
        trials.push(...dateTrials(use.sql, use.path, (sql) => `${embedSql(sql)} from ${fromTable(table)}`));
      if (use.kind === 'root' && table.query !== undefined)
        trials.push(...dateTrials(table.query, ['sql'], (query) => `from ${fromTable({ ...table, query })}`));
    } catch (error) {
      const { code, message, remedy } = toReport(error);
      problems.push(errorAt(use.path, code, message, remedy));
    }
  }
  const results = await tryStatements(
    client,
    trials.map(({ statement }) => statement),
  );
  const oids = new Map<string, number>();
  trials.forEach(({ path, code, remedy, typeKey, date }, at) => {
    const result = results[at]!;
    if (date !== undefined) {
      if (result instanceof pg.DatabaseError && result.code === NOT_A_DATE) problems.push(...dateProblems(path, date));
    } else if (result instanceof pg.DatabaseError) {
      problems.push(
        policyRefusal(result, path) ?? errorAt(path, code, upperFirst(result.message), remedy ?? result.hint),
      );
    } else if (typeKey && result.fields.length !== 1) {
      problems.push(
        errorAt(path, code, 'This SQL gives several values', 'Name one column, or use to_jsonb() of the row.'),
      );
    } else if (typeKey) oids.set(typeKey, result.fields[0]!.dataTypeID);
  });
  const types = oids.size > 0 ? await describeTypes(client, [...oids.values()]) : new Map<number, SourceType>();
  return { problems, types: new Map([...oids].map(([key, oid]) => [key, types.get(oid)!])) };
}

function trialsOf(use: Use, table: SourceTable): Trial[] {
  const { path } = use;
  const select = (list: string, clause: string): string => `select ${list} from ${fromTable(table)} ${clause} limit 0`;
  if (use.kind === 'sql') {
    const sql = embedSql(use.sql);
    // In a WHERE clause Postgres refuses aggregates, window functions and functions that return several rows.
    const [list, clause] = use.role === 'filter' ? ['', `where ${sql}`] : [sql, `where ${sql} is null`];
    const trial = { path, code: 'invalid_sql', typeKey: use.role === 'value' ? sqlKey(table, use.sql) : undefined };
    const group = use.table.group?.map(quoteName).join(', ');
    if (!group) return [{ ...trial, statement: select(list, clause) }];
    const groups = `(select ${group} from ${fromTable(table)}) ${quoteName(table.table)}`;
    const remedy =
      'Inside a group, SQL reads only the columns of "groupBy". An aggregate with no "table" reads the others.';
    return [{ ...trial, remedy, statement: `select ${list} from ${groups} ${clause} limit 0` }];
  }
  if (use.kind !== 'column') return [];
  if (use.role === 'filter') {
    const statement = select('', `where ${columnFilterSql(table, use.filter)}`);
    const remedy = `Compare "${use.column}" as ${findColumn(table, use.column).type.display}, or use a "raw" filter.`;
    return [{ path: [...path.slice(0, -1), 'value'], code: 'invalid_filter', remedy, statement }];
  }
  const { sql, type } = columnOperand(table, use.column);
  const sorted = ['order', 'key', 'cursor'].includes(use.role) && !/[BDENST]/.test(type.category);
  const remedy = 'Choose a column whose type can be sorted.';
  return sorted ? [{ path, code: 'not_sortable', remedy, statement: select('', `order by ${sql}`) }] : [];
}

/** Values that Postgres would accept, perhaps as something other than was meant. */
function valueProblems(
  { filter, column, path }: Use & { kind: 'column'; role: 'filter' },
  table: SourceTable,
): Problem[] {
  if (!('value' in filter)) return [];
  const { type } = findColumn(table, column);
  const [values, place] = [[filter.value].flat(), [...path.slice(0, -1), 'value']];
  if (/^(date|timestamp(tz)?|(date|ts|tstz)(multi)?range)$/.test(type.base) && !/like$/.test(filter.op)) {
    return values.flatMap((value) => dateProblems(place, `${value}`)).slice(0, 1);
  }
  const fraction = values.find((value) => typeof value === 'number' && !Number.isInteger(value));
  if (fraction === undefined || familyOf(type) !== 'text') return [];
  const message = `"${column}" is text, and the number ${fraction} may have been written otherwise, such as ${fraction}0`;
  return [errorAt(place, 'invalid_filter', message, 'Put the value in quotes.')];
}

function dateProblems(path: Path, text: string): Problem[] {
  const remedy = ambiguousDate(text);
  return remedy ? [errorAt(path, 'ambiguous_date', `The date "${text}" can be read in more than one way`, remedy)] : [];
}

/** Only Postgres knows which literals are dates. It shows that by refusing the expression with a word in one's place. */
function dateTrials(sql: string, path: Path, select: (sql: string) => string): Trial[] {
  return [...sql.matchAll(/'((?:[^']|'')*)'/g)]
    .filter(([, text = '']) => /^[\d .,/-]{6,}([ T]\d+:[\w :.+-]*)?$/.test(text) && ambiguousDate(text))
    .map(({ 0: literal, 1: date, index }) => {
      const changed = `${sql.slice(0, index)}'${date} or so'${sql.slice(index + literal.length)}`;
      return { path, date, code: 'ambiguous_date', statement: `select ${select(changed)} limit 0` };
    });
}

/** Constants and defaults that their field's type cannot hold. */
export async function tryConstants(client: pg.Client, { constants, faults }: CompiledQuery): Promise<Problem[]> {
  const results = await tryStatements(
    client,
    constants.map(({ sql }) => `select ${sql} as json`),
  );
  return constants.flatMap(({ path, value }, at) => {
    const result = results[at]!;
    const problem = (message: string): Problem[] => {
      const isDate = typeof value === 'string' && message.includes('ISO 8601');
      const remedy = isDate ? (ambiguousDate(value) ?? 'Write it as YYYY-MM-DD.') : 'Change the value or the type.';
      return [errorAt(path, 'type_mismatch', message, remedy)];
    };
    if (result instanceof pg.DatabaseError) return problem(upperFirst(result.message));
    const { json } = result.rows[0] as { json: string | null };
    return json?.includes(String.fromCharCode(MARKER)) ? problem(readMarkers(faults, json).reason) : [];
  });
}
