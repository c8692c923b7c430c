// How each table is read is chosen here, from the catalog, and not left to the planner: on a table that was never
// analyzed it expects one row, and picks a nested loop that scans the other table once for each.
import { uniq } from 'es-toolkit';
import type { Selection } from '@/lib/sources/feed';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import { fromTable } from '../quote';
import { filtersSql } from './filter-sql';
import { backwards, columnsOf, hasList, isIndexedInOrder, isPlain, isUnique, type Join, type Tree } from './join';
import { columnOperand } from './operand';
import { keyNames, type Related } from './related';
import { outputsOf, pathOrderSql, type PathOrder, type Scope } from './scope';
import { isRange, keyOperands, rangeSql } from './selection';
import {
  distinctLinksSql,
  knownOutputs,
  linkNames,
  linksSql,
  onwardSql,
  outputsSql,
  placeNames,
  probeSql,
  stepSql,
  where,
  type Output,
  type Step,
} from './step-sql';

/** Hashing a table of up to this many rows costs less than probing it for a range of documents. */
const SMALL_TABLE_ROWS = 10_000;

export interface Plan {
  bound: BoundEntry;
  selection: Selection;
  root: Scope;
}

export interface Reached {
  /** The common table expressions that `rows` reads. */
  before: string[];
  rows: string;
}

/** One hop of a relation, and what is wanted of its rows. */
interface Leg extends Omit<Step, 'read'> {
  /** Which hop it is. */
  at: number;
  /** The columns that a row's parent is known by. */
  keys: string[];
  /** Orders the links. Of several ways to one row, the first counts. */
  order: PathOrder[];
}

/** Hop by hop: a junction's columns, then the depth in a tree, then the position in an array. */
export function pathOrderOf(joins: Join[]): PathOrder[] {
  return joins.flatMap((join, at) => [
    ...join.orderBy.map(({ direction = 'asc', nulls = 'last' }, n) => ({
      name: `o$${at}_${n}`,
      direction: `${direction} nulls ${nulls}`,
    })),
    ...(join.tree ? [{ name: `d$${at}`, direction: join.tree.farthestFirst ? 'desc' : 'asc' }] : []),
    ...placesOf(join, at),
  ]);
}

function placesOf(join: Join, at: number): PathOrder[] {
  return placeNames(join, `p$${at}_`).map((name) => ({ name, direction: 'asc' }));
}

/** The rows that a relation's joins lead to, each once for a parent, with the outputs of `scope`. */
export function reachSql(plan: Plan, parent: Scope, related: Related, scope: Scope): Reached {
  const { joins } = related;
  const keys = keyNames(related);
  const before: string[] = [];
  let rows = parentKeysSql(plan, parent, related);
  for (const [at, join] of joins.entries()) {
    const next = joins[at + 1];
    const order = linkOrderOf(joins, at);
    const links = onceEachSql(rows, joins, at, keys);

    const sorted = join.orderBy.map(({ column }, n): Output => [`o$${at}_${n}`, columnOperand(join.far, column).sql]);
    const leg: Leg = {
      ...{ at, keys, order, join, computed: scope.computed },
      carried: [...keys, ...namesOf(order)],
      outputs: [...sorted, ...(next ? knownOutputs(next) : outputsOf(scope))],
      conditions: filtersSql(plan.bound, join.far, join.filters),
    };
    if (join.tree) {
      const alias = treeAlias(related, at);
      before.push(`${alias} as materialized (\n  ${treeSql(plan, links, leg, join.tree)}\n)`);
      rows = `select * from ${alias} where d$${at} <= ${join.tree.maxDepth} and kept$`;
    } else if (hasList(join, 'far')) rows = holdersSql(plan, links, leg, at === 0 && !hasList(join, 'near'));
    else {
      const scanned = at === 0 && rangeScanSql(plan, parent, leg, !next && scope.computed);
      rows = scanned || stepSql(links, { ...leg, read: probes(plan, join) ? 'probe' : 'hash' });
    }
  }
  return { before, rows };
}

/** For each tree on the way to a relation's rows, whether it goes on past its limit from the parent at hand. */
export function tooDeepSql(related: Related): { maxDepth: number; sql: string }[] {
  return related.joins.flatMap(({ tree }, at) => {
    if (!tree) return [];
    const { maxDepth } = tree;
    const beyond = `select ${keyNames(related).join(', ')} from ${treeAlias(related, at)} where d$${at} > ${maxDepth}`;
    return [{ maxDepth, sql: `(${related.parentKey.join(', ')}) in (${beyond})` }];
  });
}

/** The first rows of each parent, where one probe finds them. */
export function firstRowsSql(plan: Plan, parent: Scope, related: Related, order: string): string | undefined {
  const { scope, joins, orderBy, limit } = related;
  const [join] = joins;
  if (!join || joins.length > 1 || !isPlain(join) || !probes(plan, join, true)) return undefined;
  const first = orderBy?.[0]?.column ?? scope.table.primaryKey[0] ?? '';
  // Unless an index gives the order, the planner must not go looking for the first rows along some other index.
  const fence = isIndexedInOrder(scope.table, [...columnsOf(join, 'far'), first]) ? '' : ' offset 0';
  const conditions = filtersSql(plan.bound, join.far, join.filters);
  return probeSql(
    parentKeysSql(plan, parent, related),
    { join, read: 'probe', carried: keyNames(related), outputs: outputsOf(scope), conditions },
    (scan) => `select * from (${scan}${fence}) ${scope.alias} order by ${order} limit ${limit}`,
  );
}

function namesOf(order: PathOrder[]): string[] {
  return order.map(({ name }) => name);
}

function treeAlias({ alias }: Related, at: number): string {
  return `${alias}_tree${at}`;
}

function parentKeysSql({ root }: Plan, parent: Scope, { parentKey, parentValues, joins: [first] }: Related): string {
  const columns = [
    ...parentKey.map((sql, at) => `${sql} as k$${at}`),
    ...parentValues.map((sql, at) => `${sql} as j$${at}`),
  ];
  const unique =
    hasList(first!, 'near') || (parent === root && first!.alike && isUnique(parent.table, columnsOf(first!, 'near')));
  return `select ${unique ? '' : 'distinct '}${columns.join(', ')} from ${parent.alias}`;
}

function linksAreUnique(first: Join, next: Join): boolean {
  const columns = [...columnsOf(first, 'far'), ...columnsOf(next, 'near')];
  return first.alike && !first.tree && next.alike && isUnique(first.far, columns);
}

function linkOrderOf(joins: Join[], at: number): PathOrder[] {
  return [...pathOrderOf(joins.slice(0, at)), ...placesOf(joins[at]!, at)];
}

/** The links into one hop, from the rows before it. Each row is reached once if the links that lead to it are distinct. */
function onceEachSql(rows: string, joins: Join[], at: number, keys: string[]): string {
  const [join, places] = [joins[at]!, `p$${at}_`];
  if (at === 0 ? !hasList(join, 'near') : at === 1 && linksAreUnique(joins[0]!, join)) return rows;
  const unsorted = at === 0 && distinctLinksSql(rows, join, keys, places);
  if (unsorted) return unsorted;
  const links = linksSql(rows, join, [...keys, ...namesOf(pathOrderOf(joins.slice(0, at)))], places);
  const [columns, order] = [[...keys, ...linkNames(join)], linkOrderOf(joins, at)];
  return order.length > 0
    ? firstOfSql(links, columns, order)
    : `select distinct ${columns.join(', ')} from (${links}) _links`;
}

function firstOfSql(rows: string, columns: string[], order: PathOrder[]): string {
  return `select distinct on (${columns.join(', ')}) * from (${rows}) _ways order by ${[...columns, ...order.map(pathOrderSql)].join(', ')}`;
}

function probes({ selection }: Plan, { indexed, far }: Join, limited = false): boolean {
  if (!isRange(selection)) return indexed !== 'no';
  return indexed === 'yes' && (limited || !far.rows || far.rows > SMALL_TABLE_ROWS);
}

/**
 * A table that joins on the root's key is read for the same range of keys, in one pass. Not so where filters may have
 * left few of the range's documents.
 */
function rangeScanSql({ bound, selection, root }: Plan, parent: Scope, leg: Leg, fenced: boolean): string | false {
  const { key, filters = [] } = bound.entry;
  const { join, keys, outputs, conditions } = leg;
  const positions = key.map((column) => columnsOf(join, 'near').indexOf(column));
  if (parent !== root || !isRange(selection) || !join.alike || filters.length > 0 || positions.includes(-1))
    return false;
  const sought = join.pairs.map((pair) => pair.sought);
  const range = rangeSql(
    keyOperands(bound),
    selection,
    positions.map((at) => sought[at]!),
  );
  const columns = [...sought.map((sql, at) => `${sql} as ${keys[at]}`), ...outputsSql(outputs)];
  return `select ${columns.join(', ')}\n  from ${fromTable(join.far)}${where([...range, ...conditions])}${fenced ? ' offset 0' : ''}`;
}

function identityOutputs(values: string[]): Output[] {
  return values.map((sql, at) => [`i$${at}`, sql]);
}

function primaryKeySql(table: SourceTable): string[] {
  return table.primaryKey.map((column) => columnOperand(table, column).sql);
}

function isKeyed({ primaryKey, inherited }: SourceTable): boolean {
  return primaryKey.length > 0 && !inherited;
}

/** Rows with several keys, which a parent may reach by more than one of them. */
function holdersSql(plan: Plan, links: string, leg: Leg, oneLink: boolean): string {
  const { join, keys, order } = leg;
  const probed = probes(plan, join);
  if (probed && oneLink) return stepSql(links, { ...leg, read: 'probe' });
  const numbered = !isKeyed(join.far);
  const identity = identityOutputs(numbered ? ['_numbered$'] : primaryKeySql(join.far));
  const read = probed && !numbered ? 'probe' : 'hash';
  const rows = stepSql(links, { ...leg, outputs: [...leg.outputs, ...identity], read, numbered });
  return firstOfSql(rows, [...keys, ...identity.map(([name]) => name)], order);
}

/**
 * Each row of a tree once, at its least depth. The walk goes one level past the limit: a cycle has brought nothing new
 * by then, so a row that is first seen there shows that the tree is too deep.
 */
function treeSql(plan: Plan, links: string, leg: Leg, { again, maxDepth, kept }: Tree): string {
  const { join, at, keys, carried, order } = leg;
  const { far } = join;
  const depth = `d$${at}`;
  const linking = uniq([...columnsOf(again, 'near'), ...columnsOf(again, 'far')]);
  const spelled = isKeyed(far) ? [] : linking.map((name) => `${columnOperand(far, name).sql}::text collate "C"`);
  const identity = identityOutputs([...primaryKeySql(far), ...spelled]);
  const row = [...keys, ...identity.map(([name]) => name)];

  const passes = filtersSql(plan.bound, far, kept).join(' and ');
  const guard = ([name, sql]: Output): Output => [
    name,
    passes && leg.computed ? `case when ${passes} then ${sql} end` : sql,
  ];
  const outputs: Output[] = [
    ...leg.outputs.map(guard),
    ...identity,
    ...knownOutputs(again, 'r$'),
    ['kept$', `(${passes || 'true'})`],
  ];
  const step = { ...leg, computed: leg.computed || passes !== '' };
  const first = stepSql(links, {
    ...step,
    outputs: [...outputs, [depth, '1']],
    read: probes(plan, join) ? 'probe' : 'hash',
  });
  // A recursive query takes no full join.
  let onward = stepSql(onwardSql(again, [...carried, depth], [`${depth} <= ${maxDepth}`]), {
    ...step,
    join: again,
    outputs: [...outputs, [depth, `_link$.${depth} + 1`]],
    read: probes(plan, again) ? 'probe' : 'planned',
  });
  // Where a row can have several parents, the ways to it would multiply with each level.
  if (!again.unique && !backwards(again).unique) onward = `select * from (${firstOfSql(onward, row, order)}) _level`;
  const nearest = firstOfSql('select * from _walk$', row, [{ name: depth, direction: 'asc' }, ...order]);
  return `with recursive _walk$ as (${first}\n  union all ${onward})\n  ${nearest}`;
}
