import type { Order } from '@/lib/model/definition/relation';
import type { SourceTable } from '../catalog/describe-tables';
import { columnOperand, findColumn, type Operand } from './operand';
import type { Related } from './related';
import type { Output } from './step-sql';

/** The rows of one table at one place in the document. Fields add what they need; the query is written last. */
export interface Scope {
  alias: string;
  table: SourceTable;
  /** By their SQL where the table is read; each operand names the output column. */
  outputs: Map<string, Operand>;
  /** The relations that start here, by what defines their rows, so that fields over the same rows share one scan. */
  related: Map<string, Related>;
  /** An output is an expression, which the planner would otherwise copy to every place that uses it. */
  computed: boolean;
  /** Columns that a constraint proves to tell its rows apart. */
  key?: string[];
  /** A relation tells them apart by `n$`. */
  numbered: boolean;
  /** Where the rows are groups, numbered by `g$`: the rows that they are made of, and the order of the way to those. */
  members?: { scope: Scope; path: PathOrder[] };
}

/** A column that orders rows by the way to them: a position in an array, a junction's column, or a depth. */
export interface PathOrder {
  name: string;
  direction: string;
}

export function createScope(alias: string, table: SourceTable): Scope {
  return { alias, table, outputs: new Map(), related: new Map(), computed: false, numbered: false };
}

export function project(scope: Scope, value: Operand): Operand {
  const output = scope.outputs.get(value.sql) ?? { ...value, sql: `${scope.alias}.c${scope.outputs.size + 1}` };
  scope.outputs.set(value.sql, output);
  return output;
}

export function projectColumn(scope: Scope, name: string): Operand {
  return project(scope, columnOperand(scope.table, name));
}

export function outputsOf({ outputs }: Scope): Output[] {
  return [...outputs.keys()].map((sql, at) => [`c${at + 1}`, sql]);
}

/** The common table expression for a scope's rows. */
export function scopeSql({ alias, numbered }: Scope, rows: string): string {
  if (!numbered) return `${alias} as (\n  ${rows}\n)`;
  return `${alias} as materialized (\n  select *, row_number() over () as n$ from (${rows}) _each\n)`;
}

/** A total order: the primary key breaks ties or, where there is none, everything that the mapping reads of the row. */
export function orderSql(scope: Scope, orderBy: Order[] = [], path: PathOrder[] = []): string[] {
  const { table } = scope;
  const chosen = orderBy.map(({ column, direction = 'asc', nulls = 'last' }) => {
    // Said of a column that has no nulls, it would only keep an index from giving the order.
    const placed = findColumn(table, column).nullable ? ` nulls ${nulls}` : '';
    return `${projectColumn(scope, column).sql} ${direction}${placed}`;
  });
  chosen.push(...path.map(pathOrderSql));
  const ties = table.primaryKey.map((column) => projectColumn(scope, column).sql);
  if (ties.length > 0 && !table.inherited) return [...chosen, ...ties];
  const sortable = ({ sql, type }: Operand): string =>
    /[BDENST]/.test(type.category) ? sql : `${sql}::text collate "C"`;
  return [...chosen, ...ties, ...[...scope.outputs.values()].map(sortable)];
}

export function pathOrderSql({ name, direction }: PathOrder): string {
  return `${name} ${direction}`;
}
