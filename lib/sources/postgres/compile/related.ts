import { hopsOf, tableOf, type Order, type Relation } from '@/lib/model/definition/relation';
import type { Compilation } from './compilation';
import { filtersSql } from './filter-sql';
import { joinOf, type Join } from './join';
import { columnOperand } from './operand';
import { createScope, orderSql, project, type Scope } from './scope';

/** Which of a relation's rows a field takes. */
export interface Choice {
  orderBy?: Order[];
  limit?: number;
  /** Set by a field that goes on to narrow the rows, and so cannot share them. */
  own?: boolean;
}

/** One column of the reduced rows. */
interface Output {
  /** Its value for one row. */
  item: string;
  /** Reduces the items of one parent. Absent where there is only one. */
  aggregate?(item: string): string;
  /** The aggregate must see the items in order. */
  ordered?: boolean;
}

/** A relation's rows for all the parent rows at hand, reduced to one row for each distinct join value. */
export interface Related extends Choice {
  alias: string;
  scope: Scope;
  joins: Join[];
  /** The parent's side of the first join, as its scope gives it. */
  parentKey: string[];
  outputs: Output[];
  /** An array that is spread over rows, as `item$` and `position$`. */
  spread?: string;
  /** Rows where this is null are dropped. */
  needed?: string;
  /** Only the first row with each value of this is kept. */
  once?: string;
}

export function relate(compilation: Compilation, parent: Scope, relation: Relation, choice: Choice = {}): Related {
  const hops = hopsOf(relation);
  const { orderBy = [], limit, own } = choice;
  const identity = JSON.stringify([hops, relation.when, orderBy, limit, own && parent.related.size + 1]);
  const shared = parent.related.get(identity);
  if (shared) return shared;

  const { bound } = compilation;
  const tables = [parent.table, ...hops.map((hop) => bound.table(tableOf(hop)))];
  const joins = hops.map((hop, at) => joinOf(tables[at]!, tables[at + 1]!, hop));
  const when = filtersSql(bound, parent.table, relation.when).join(' and ');
  const parentKey = Object.keys(hops[0]!.match).map((column, at) => {
    const known = joins[0]!.known[at]!;
    const sql = when ? `case when ${when} then ${known} end` : known;
    return project(parent, { ...columnOperand(parent.table, column), sql }).sql;
  });
  const number = ++compilation.relations;
  const scope = createScope(`_rows${number}`, tables.at(-1)!);
  const related = { ...choice, alias: `_group${number}`, scope, joins, parentKey, outputs: [] };
  parent.related.set(identity, related);
  return related;
}

/** Adds a column to the reduced rows, and gives its name for the parent. It is null where no row is related. */
export function output(related: Related, column: Output): string {
  return `${related.alias}.v${related.outputs.push(column)}`;
}

/** The JSON texts of a parent's rows, in order and with commas between them. Null ones are left out. */
export function outputItems(related: Related, item: string): string {
  return output(related, { item, aggregate: (sql) => `string_agg(${sql}, ',')`, ordered: true });
}

export function keyNames({ parentKey }: Related): string[] {
  return parentKey.map((_, at) => `k$${at}`);
}

/** An ORDER BY list, for a scope to which every field has been added. */
export function orderOf({ scope, orderBy, spread }: Related): string {
  return [...orderSql(scope, orderBy), ...(spread ? ['position$'] : [])].join(', ') || 'true::boolean';
}
