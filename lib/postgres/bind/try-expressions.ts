import { upperFirst } from 'es-toolkit';
import pg from 'pg';
import { toReport, type Path, type Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import type { TableName } from '@/lib/model/relation';
import { analyzeSql, embedSql } from '../analyze-sql';
import type { SourceTable } from '../catalog/describe-tables';
import { describeTypes, type SourceType } from '../catalog/describe-types';
import type { CompiledQuery } from '../compile/compile-query';
import { MARKER, readMarkers } from '../compile/fault';
import { columnFilterSql } from '../compile/filter-sql';
import { columnOperand, findColumn } from '../compile/operand';
import { quoteTable } from '../quote';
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
}

export function sqlKey(table: TableName, sql: string): string {
  return `${quoteTable(table)} ${sql}`;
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
      trials.push(...trialsOf(use, tableOf(use.table)));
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
  trials.forEach(({ path, code, remedy, typeKey }, at) => {
    const result = results[at]!;
    if (result instanceof pg.DatabaseError) {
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
  const select = (list: string, clause: string): string => `select ${list} from ${quoteTable(table)} ${clause} limit 0`;
  if (use.kind === 'sql') {
    const sql = embedSql(use.sql);
    if (use.role === 'filter') return [{ path, code: 'invalid_sql', statement: select('', `where ${sql}`) }];
    // In a WHERE clause Postgres refuses aggregates, window functions and functions that return several rows.
    return [
      { path, code: 'invalid_sql', statement: select(sql, `where ${sql} is null`), typeKey: sqlKey(table, use.sql) },
    ];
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

/** Constants and defaults that their field's type cannot hold. */
export async function tryConstants(client: pg.Client, { constants, faults }: CompiledQuery): Promise<Problem[]> {
  const results = await tryStatements(
    client,
    constants.map(({ sql }) => `select ${sql} as json`),
  );
  return constants.flatMap(({ path }, at) => {
    const result = results[at]!;
    const problem = (message: string): Problem[] => [
      errorAt(path, 'type_mismatch', message, 'Change the value or the type.'),
    ];
    if (result instanceof pg.DatabaseError) return problem(upperFirst(result.message));
    const { json } = result.rows[0] as { json: string | null };
    return json?.includes(String.fromCharCode(MARKER)) ? problem(readMarkers(faults, json).reason) : [];
  });
}
