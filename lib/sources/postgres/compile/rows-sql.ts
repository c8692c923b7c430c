import type { Selection } from '@/lib/sources/feed';
import type { BoundEntry } from '../catalog/bound-entry';
import { quoteTable } from '../quote';
import { filtersSql, where } from './filter-sql';
import { isIndexedInOrder, isUnique, type Join } from './join';
import { numberedItems } from './operand';
import { keyNames, orderOf, type Related } from './related';
import { outputList, type Scope } from './scope';
import { isRange, keyOperands, rangeSql } from './selection';

// How each table is read is chosen here, from the catalog, and not left to the planner: on a table that was never
// analyzed it expects one row, and picks a nested loop that scans the other table once for each. A lateral subquery
// with `offset 0` is always run row by row, and a full join is always hashed or merged.

/** Hashing a table of up to this many rows costs less than probing it for a range of documents. */
const SMALL_TABLE_ROWS = 10_000;

export interface Plan {
  bound: BoundEntry;
  selection: Selection;
  root: Scope;
}

/** A relation's rows, each with the parent's join values as `k$0`, `k$1` and so on. */
export function rowsSql(plan: Plan, parent: Scope, related: Related): string {
  const { scope, joins, limit, spread, needed, once } = related;
  const keys = keyNames(related);
  const bounded = joins.every(({ unique }) => unique) && !spread;
  const limited = limit !== undefined && !bounded;
  const order = limited || once ? orderOf(related) : '';
  const limitsProbe = limited && joins.length === 1 && !needed && probes(plan, joins[0]!, true);

  let rows = parentKeysSql(plan, parent, related);
  joins.forEach((join, at) => {
    const next = joins[at + 1];
    const step: Step = {
      join,
      keys,
      outputs: next ? next.known.map((sql, n) => `${sql} as j$${n}`) : outputList(scope),
    };
    if (limitsProbe) rows = probeSql(plan, rows, step, (scan) => firstRowsSql(related, scan, order));
    else
      rows =
        (at === 0 && rangeScanSql(plan, parent, step, !next && scope.computed)) ||
        hopSql(plan, rows, step, scope.computed);
    // Each row is reached once if the links that lead to it are distinct.
    if (next && !(at === 0 && linksAreUnique(join, next))) rows = `select distinct * from (${rows}) _links`;
  });

  const from = (): string => `(${rows}) ${scope.alias}`;
  const keepFirst = (count: number, partition: string[], rank: string): string =>
    `select * from (select *, row_number() over (partition by ${partition.join(', ')} order by ${order}) as ${rank}` +
    `\n  from ${from()}) _ranked where ${rank} <= ${count}`;
  if (spread) rows = `select * from ${from()}, lateral ${numberedItems(spread)} _spread (item$, position$)`;
  if (needed) rows = `select * from ${from()} where (${needed}) is not null`;
  if (once) rows = keepFirst(1, [...keys, once], 'repeat$');
  return limited && !limitsProbe ? keepFirst(limit, keys, 'rank$') : rows;
}

/** One hop: `keys` name the parent's join values, which every row carries along. */
interface Step {
  join: Join;
  keys: string[];
  outputs: string[];
}

function parentKeysSql({ root }: Plan, parent: Scope, { parentKey, joins: [first] }: Related): string {
  const columns = parentKey.flatMap((sql, at) => [`${sql} as k$${at}`, `${sql} as j$${at}`]);
  const unique = parent === root && first!.alike && isUnique(parent.table, Object.keys(first!.hop.match));
  return `select ${unique ? '' : 'distinct '}${columns.join(', ')} from ${parent.alias}`;
}

function linksAreUnique(first: Join, next: Join): boolean {
  return (
    first.alike &&
    next.alike &&
    isUnique(first.far, [...Object.values(first.hop.match), ...Object.keys(next.hop.match)])
  );
}

function probes({ selection }: Plan, { indexed, far }: Join, limited = false): boolean {
  if (!isRange(selection)) return indexed !== 'no';
  return indexed === 'yes' && (limited || !far.rows || far.rows > SMALL_TABLE_ROWS);
}

/**
 * A table that joins on the root's key is read for the same range of keys, in one pass. Not so where filters may have
 * left few of the range's documents.
 */
function rangeScanSql({ bound, selection, root }: Plan, parent: Scope, step: Step, fenced: boolean): string | false {
  const { key, filters = [] } = bound.entry;
  const { hop, far, sought, alike } = step.join;
  const positions = key.map((column) => Object.keys(hop.match).indexOf(column));
  if (parent !== root || !isRange(selection) || !alike || filters.length > 0 || positions.includes(-1)) return false;
  const range = rangeSql(
    keyOperands(bound),
    selection,
    positions.map((at) => sought[at]!),
  );
  const columns = [...sought.map((sql, at) => `${sql} as ${step.keys[at]}`), ...step.outputs];
  const conditions = [...range, ...filtersSql(bound, far, hop.filters)];
  return `select ${columns.join(', ')}\n  from ${quoteTable(far)}${where(conditions)}${fenced ? ' offset 0' : ''}`;
}

function hopSql(plan: Plan, links: string, step: Step, computed: boolean): string {
  if (probes(plan, step.join)) return probeSql(plan, links, step, (scan) => `${scan} offset 0`);
  const { hop, far, sought } = step.join;
  const joined = `(${links}) _link$\n  full join ${quoteTable(far)} on ${equalitiesOf(step.join).join(' and ')}`;
  // A plain "is not null" would let the planner turn the full join back into one that it may loop over.
  const matched = `where num_nulls(_link$.j$0, ${sought[0]}) = 0`;
  const filters = filtersSql(plan.bound, far, hop.filters);
  if (filters.length === 0 && !computed)
    return `select ${[...step.keys, ...step.outputs].join(', ')} from ${joined}\n  ${matched}`;
  // Expressions run only on matched rows, so that an error in one row cannot fail documents that it is no part of.
  const row = `select ${step.outputs.join(', ')}${where([`${sought[0]} = _link$.j$0`, ...filters])} offset 0`;
  return `select ${step.keys.join(', ')}, _row.* from ${joined},\n  lateral (${row}) _row ${matched}`;
}

function probeSql(
  { bound }: Plan,
  links: string,
  { join, keys, outputs }: Step,
  close: (scan: string) => string,
): string {
  const conditions = [...equalitiesOf(join), ...filtersSql(bound, join.far, join.hop.filters)];
  const scan = `select ${outputs.join(', ')}\n    from ${quoteTable(join.far)}${where(conditions)}`;
  return `select ${keys.join(', ')}, _row.* from (${links}) _link$,\n  lateral (${close(scan)}) _row`;
}

function equalitiesOf({ sought }: Join): string[] {
  return sought.map((sql, at) => `${sql} = _link$.j$${at}`);
}

/** Unless an index gives the order, the planner must not go looking for the first rows along some other index. */
function firstRowsSql({ scope, joins: [join], orderBy, limit }: Related, scan: string, order: string): string {
  const first = orderBy?.[0]?.column ?? scope.table.primaryKey[0] ?? '';
  const ordered = isIndexedInOrder(scope.table, [...Object.values(join!.hop.match), first]);
  return `select * from (${scan}${ordered ? '' : ' offset 0'}) ${scope.alias} order by ${order} limit ${limit}`;
}
