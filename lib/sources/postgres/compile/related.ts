import { isRelation, type AggregateField, type RelationField } from '@/lib/model/definition/field';
import { hopsOf, tableOf, type Filter, type Order, type Relation } from '@/lib/model/definition/relation';
import type { SourceTable } from '../catalog/describe-tables';
import type { Compilation } from './compilation';
import { filtersSql } from './filter-sql';
import { hasList, joinOf, type Join } from './join';
import { columnOperand, findColumn } from './operand';
import { pathOrderOf } from './reach-sql';
import { createScope, orderSql, project, projectColumn, type PathOrder, type Scope } from './scope';

/** Which of a relation's rows a field takes. */
export interface Choice {
  orderBy?: Order[];
  limit?: number;
  /** Set by a field that goes on to narrow the rows, and so cannot share them. */
  own?: boolean;
  groupBy?: string[];
}

/** One column of the reduced rows. */
interface Reduced {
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
  /** None for an aggregate over the group that it stands in. */
  joins: Join[];
  /** The conditions of such an aggregate. */
  filters?: Filter[];
  /** The fields that read these rows. */
  readers: Set<object>;
  /** The parent's side of the first join, as its scope gives it. */
  parentValues: string[];
  /** What the reduced rows are joined back by: those values, or else the parent's own row. */
  parentKey: string[];
  /** Orders the rows where `orderBy` does not. */
  path: PathOrder[];
  outputs: Reduced[];
  /** An array that is spread over rows, as `item$` and `position$`. */
  spread?: string;
  /** Rows where this is null are dropped. */
  needed?: string;
  /** Only the first row with each value of this is kept. */
  once?: string;
}

export function relate(
  compilation: Compilation,
  parent: Scope,
  field: RelationField | AggregateField,
  choice: Choice = {},
): Related {
  const { orderBy = [], limit, own, groupBy } = choice;
  const rows = isRelation(field) ? [hopsOf(field), field.when] : field.filters;
  const identity = JSON.stringify([rows, orderBy, limit, groupBy, own && parent.related.size + 1]);
  let related = parent.related.get(identity);
  if (!related) {
    const number = ++compilation.relations;
    const way = isRelation(field) ? joinedWay(compilation, parent, field) : groupWay(parent, field);
    const table = way.joins.at(-1)?.far ?? parent.members!.scope.table;
    const scope = createScope(`_rows${number}`, groupBy ? groupedTable(table, groupBy) : table);
    if (groupBy) scope.members = { scope: createScope(`_members${number}`, table), path: way.path };
    const path = groupBy ? [] : way.path;
    related = { ...choice, ...way, path, alias: `_group${number}`, scope, readers: new Set(), outputs: [] };
    parent.related.set(identity, related);
  }
  related.readers.add(field);
  return related;
}

type Way = Pick<Related, 'joins' | 'filters' | 'parentValues' | 'parentKey' | 'path'>;

function joinedWay({ bound }: Compilation, parent: Scope, relation: Relation): Way {
  const hops = hopsOf(relation);
  const tables = [parent.table, ...hops.map((hop) => bound.table(tableOf(hop)))];
  const joins = hops.map((hop, at) => joinOf(tables[at]!, tables[at + 1]!, hop));
  const when = filtersSql(bound, parent.table, relation.when).join(' and ');
  const parentValues = joins[0]!.pairs.map(({ near, known }) => {
    const sql = when ? `case when ${when} then ${known} end` : known;
    return project(parent, { ...columnOperand(parent.table, near.column), sql }).sql;
  });
  const parentKey = hasList(joins[0]!, 'near') ? rowIdentity(parent) : parentValues;
  return { joins, parentValues, parentKey, path: pathOrderOf(joins) };
}

/** An array may be too large to be carried along as a key, so its row is known by something small. */
function rowIdentity(scope: Scope): string[] {
  if (scope.key) return scope.key.map((column) => projectColumn(scope, column).sql);
  scope.numbered = true;
  return [`${scope.alias}.n$`];
}

function groupWay({ alias, members }: Scope, { filters }: AggregateField): Way {
  return { joins: [], filters, parentValues: [], parentKey: [`${alias}.g$`], path: members!.path };
}

/** The groups, as a table that has only their columns and is keyed by them. */
function groupedTable(table: SourceTable, groupBy: string[]): SourceTable {
  const columns = groupBy.map((name) => findColumn(table, name));
  return { ...table, columns, primaryKey: groupBy, indexes: [], ginColumns: [], inherited: false };
}

/** Adds a column to the reduced rows, and gives its name for the parent. It is null where no row is related. */
export function output(related: Related, column: Reduced): string {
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
export function orderOf({ scope, orderBy, path, spread }: Related): string {
  return [...orderSql(scope, orderBy, path), ...(spread ? ['position$'] : [])].join(', ') || 'true::boolean';
}
