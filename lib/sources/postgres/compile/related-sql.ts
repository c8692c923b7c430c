import type { Plan } from './reach-sql';
import { keyNames, orderOf, type Related } from './related';
import { rowsSql } from './rows-sql';
import type { Scope } from './scope';

/** The common table expressions for everything below a scope, each after those that it reads. */
export function relatedSql(plan: Plan, parent: Scope): string[] {
  return [...parent.related.values()].flatMap((related) => {
    // Ordering may ask the scope for more columns, and so may the aggregates of its groups, so its rows are written last.
    const reduced = reducedSql(related);
    const below = relatedSql(plan, related.scope);
    return [
      ...rowsSql(plan, parent, related),
      ...below,
      // The fence keeps an object from being built again for each parent that shares it. The test lowers the planner's
      // estimate, which would otherwise multiply with every relation.
      `${related.alias} as (\n  select * from (${reduced} offset 0) _reduced where num_nulls(k$0) = 0\n)`,
    ];
  });
}

/** A scope's rows, each beside its reduced relations. */
export function joinedSql({ alias, related }: Scope): string {
  const joins = [...related.values()].map((group) => {
    const equalities = group.parentKey.map((sql, at) => `${group.alias}.k$${at} = ${sql}`);
    return `\n  full join ${group.alias} on ${equalities.join(' and ')}`;
  });
  return alias + joins.join('');
}

function reducedSql(related: Related): string {
  const { scope, outputs } = related;
  const keys = keyNames(related);
  const ownKeys = keys.map((name) => `${scope.alias}.${name}`);
  const columns = [...ownKeys, ...outputs.map(({ item }, at) => `${item} as v${at + 1}`)];
  const select = (from: string): string => `select ${columns.join(', ')}\n  from ${from}`;
  let items = select(joinedSql(scope));
  if (!outputs.some(({ aggregate }) => aggregate)) return items;
  // One sort of all the rows costs less than an ORDER BY inside each aggregate, and least before they are JSON.
  if (outputs.some(({ ordered }) => ordered)) {
    const order = `order by ${ownKeys.join(', ')}, ${orderOf(related)}`;
    items =
      scope.related.size > 0 ? `${items} ${order}` : select(`(select * from ${scope.alias} ${order}) ${scope.alias}`);
  }
  const aggregates = outputs.map(({ aggregate }, at) => `${aggregate!(`v${at + 1}`)} as v${at + 1}`);
  return `select ${[...keys, ...aggregates].join(', ')} from (${items}) _items\n  group by ${keys.join(', ')}`;
}
