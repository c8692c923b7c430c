import { quoteName } from '../quote';
import { filtersSql } from './filter-sql';
import { numberedItems, typed } from './operand';
import { firstRowsSql, reachSql, type Plan, type Reached } from './reach-sql';
import { keyNames, orderOf, type Related } from './related';
import { outputsOf, project, projectColumn, scopeSql, type Scope } from './scope';
import { outputsSql, where, type Output } from './step-sql';

/** The common table expressions for a relation's rows, each with what its parent is known by as `k$0`, `k$1` and so on. */
export function rowsSql(plan: Plan, parent: Scope, related: Related): string[] {
  const { scope, joins, limit, spread, needed, once } = related;
  const keys = keyNames(related);
  const bounded = joins.length > 0 && joins.every(({ unique }) => unique) && !spread;
  const limited = limit !== undefined && !bounded;
  const order = limited || once ? orderOf(related) : '';
  const firstRows = limited && !needed && !scope.members ? firstRowsSql(plan, parent, related, order) : undefined;
  if (firstRows) return [scopeSql(scope, firstRows)];

  const { before, rows: all } = allRows(plan, parent, related);
  let rows = all;
  const from = (): string => `(${rows}) ${scope.alias}`;
  const keepFirst = (count: number, partition: string[], rank: string): string =>
    `select * from (select *, row_number() over (partition by ${partition.join(', ')} order by ${order}) as ${rank}` +
    `\n  from ${from()}) _ranked where ${rank} <= ${count}`;
  if (spread) rows = `select * from ${from()}, lateral ${numberedItems(spread)} _spread (item$, position$)`;
  if (needed) rows = `select * from ${from()} where (${needed}) is not null`;
  if (once) rows = keepFirst(1, [...keys, once], 'repeat$');
  return [...before, scopeSql(scope, limited ? keepFirst(limit, keys, 'rank$') : rows)];
}

function allRows(plan: Plan, parent: Scope, related: Related): Reached {
  if (related.joins.length === 0) return { before: [], rows: membersSql(plan, parent, related) };
  return related.scope.members ? groupsSql(plan, parent, related) : reachSql(plan, parent, related, related.scope);
}

/** The members are read once, and numbered by their group. The groups then go by the table's own name. */
function groupsSql(plan: Plan, parent: Scope, related: Related): Reached {
  const { scope } = related;
  const members = scope.members!.scope;
  const keys = keyNames(related);
  const columns = scope.table.columns.map(({ name }) => [quoteName(name), projectColumn(members, name).sql] as Output);
  const values = columns.map(([, sql]) => sql);
  const { before, rows } = reachSql(plan, parent, related, members);
  const numbered = `select *, dense_rank() over (order by ${[...keys, ...values].join(', ')}) as g$ from (${rows}) ${members.alias}`;
  // Equal values may be spelled differently, as 1.0 and 1.00 are, and a group must always show the same one.
  const groups =
    `select distinct on (g$) ${[...keys, 'g$', ...outputsSql(columns)].join(', ')} from ${members.alias}` +
    ` order by g$, ${values.map((sql) => `${sql}::text collate "C"`).join(', ')}`;
  return {
    before: [...before, `${members.alias} as materialized (\n  ${numbered}\n)`],
    rows: `select ${[...keys, 'g$', ...outputsSql(outputsOf(scope))].join(', ')} from (${groups}) ${quoteName(scope.table.table)}`,
  };
}

/** The rows of an aggregate with no table. What it reads of them is added to the one read of the group's members. */
function membersSql({ bound }: Plan, parent: Scope, { scope, filters, path }: Related): string {
  const members = parent.members!.scope;
  const kept = filtersSql(bound, scope.table, filters).join(' and ');
  members.computed ||= scope.computed || kept !== '';
  const columns = [...scope.outputs].map(([sql, operand], at) => {
    const guarded = kept && scope.computed ? `case when ${kept} then ${sql} end` : sql;
    return `${project(members, { ...operand, sql: guarded }).sql} as c${at + 1}`;
  });
  const conditions = kept ? [project(members, typed(`(${kept})`, 'bool')).sql] : [];
  return `select ${['g$ as k$0', ...path.map(({ name }) => name), ...columns].join(', ')} from ${members.alias}${where(conditions)}`;
}
