import { columnOf, isColumnField } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { FilterValue } from '@/lib/model/definition/primitives';
import { hopsOf, tableOf, type ColumnFilter, type Filter, type Hop } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { embedSql } from '../analyze-sql';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import { quoteText } from '../quote';
import { isPlain, joinOf } from './join';
import { columnOperand, familyOf } from './operand';
import {
  closureSql,
  farSql,
  knownOutputs,
  linkNames,
  linksSql,
  outputsSql,
  stepSql,
  where,
  type Step,
} from './step-sql';
import { matches } from './values/target';

const OPERATORS = { eq: '=', neq: 'is distinct from', lt: '<', lte: '<=', gt: '>', gte: '>=' };
/** Rows whose join values surely fit in a hash table in memory. */
const HASHABLE_ROWS = 250_000;

/** Conditions on a table that is read under its own name. A condition that is null counts as false, under `not` too. */
export function filtersSql(bound: BoundEntry, table: SourceTable, filters: Filter[] = []): string[] {
  return filters.map((filter) => {
    if ('raw' in filter) return embedSql(filter.raw);
    if ('any' in filter) return `(${filtersSql(bound, table, filter.any).join(' or ')})`;
    if ('not' in filter) return `((${filtersSql(bound, table, [filter.not])[0]}) is not true)`;
    if (!('exists' in filter)) return columnFilterSql(table, filter);
    const when = filtersSql(bound, table, filter.exists.when);
    return `(${[...when, ...existsSql(bound, table, hopsOf(filter.exists))].join(' and ')})`;
  });
}

export function columnFilterSql(table: SourceTable, filter: ColumnFilter): string {
  const { sql, type, collation } = columnOperand(table, filter.column);
  const family = familyOf(type);
  const column = family === 'json' ? `${sql}::jsonb` : family === 'money' ? `${sql}::numeric` : sql;
  const literal = (value: FilterValue): string => {
    if (family === 'json') return quoteText(JSON.stringify(value));
    // Left bare, 2.5 compares with an integer column, where '2.5' would be an error.
    return family === 'integer' && /^-?\d+(\.\d+)?$/.test(`${value}`) ? `${value}` : quoteText(`${value}`);
  };
  switch (filter.op) {
    case 'is_null':
      return `${sql} is null`;
    case 'is_not_null':
      return `${sql} is not null`;
    case 'between':
      return `${column} between ${filter.value.map(literal).join(' and ')}`;
    case 'in':
    case 'not_in': {
      const listed = filter.value.length > 0 ? `${column} in (${filter.value.map(literal).join(', ')})` : 'false';
      return filter.op === 'in' ? listed : `(${listed}) is not true`;
    }
    case 'like':
    case 'ilike': {
      const text =
        family === 'json' ? `(${sql} #>> '{}')` : type.category === 'S' && !type.array ? sql : `${sql}::text`;
      return `${text}${collation ? ' collate "default"' : ''} ${filter.op} ${quoteText(`${filter.value}`)}`;
    }
    default:
      return `${column} ${OPERATORS[filter.op]} ${literal(filter.value)}`;
  }
}

/** The farther table stands in a subquery of its own, so that its name cannot hide the nearer one's. */
function existsSql(bound: BoundEntry, near: SourceTable, [hop, ...further]: Hop[]): string[] {
  if (!hop) return [];
  const far = bound.table(tableOf(hop));
  const join = joinOf(near, far, hop);
  const conditions = [...filtersSql(bound, far, hop.filters), ...existsSql(bound, far, further)];
  const { pairs, indexed, tree } = join;
  const links = linksSql(`select ${outputsSql(knownOutputs(join)).join(', ')}`, join, []);
  if (tree) {
    const first: Step = {
      join,
      read: indexed === 'no' ? 'planned' : 'probe',
      carried: [],
      outputs: [['kept$', `(${['true', ...conditions].join(' and ')})`]],
      conditions: filtersSql(bound, far, join.filters),
      computed: true,
    };
    return [`exists (select from (${closureSql(links, first, tree.again)}) _found$ where kept$)`];
  }
  const rows = `select ${pairs.map(({ sought }, at) => `${sought} as j${at}`).join(', ')} from ${farSql(join)}${where(conditions)}`;
  // Both `coalesce` and `offset 0` keep the planner from a nested loop that would scan the table for every row.
  const among = (keys: string[]): string => `coalesce((${keys.join(', ')}) in (${rows}), false)`;
  const hashable = indexed === 'no' && (far.rows ?? 0) <= HASHABLE_ROWS;
  if (!isPlain(join)) {
    const found = hashable
      ? `select from (${links}) _link$ where ${among(linkNames(join, '_link$.j$'))}`
      : stepSql(links, { join, read: 'probe', carried: [], outputs: [], conditions });
    return [`exists (${found})`];
  }
  if (hashable) return [among(pairs.map(({ known }) => known))];
  const equalities = pairs.map(({ known }, at) => `_found$.j${at} = ${known}`);
  return [`exists (select from (${rows}) _found$${where(equalities)}${indexed === 'no' ? '' : ' offset 0'})`];
}

/** What a root row must satisfy to be a document. */
export function rootConditions(bound: BoundEntry): string[] {
  return rootRules(bound).map(({ sql }) => sql);
}

/** The same, each with the place in the entry that asks for it. */
export function rootRules(bound: BoundEntry): { path: Path; sql: string }[] {
  const { entry } = bound;
  const table = rootTable(bound);
  const conditions = filtersSql(bound, table, entry.filters).map((sql, at) => ({ path: ['filters', at], sql }));
  const marker = softDeleteMarker(entry);
  if (!marker) return conditions;
  const { sql, type } = columnOperand(table, marker.column);
  const family = familyOf(type);
  let marked = family === 'boolean' ? sql : `${sql} is not null`;
  if (marker.boolean && family !== 'boolean') {
    const text = family === 'json' ? `(${sql} #>> '{}')` : `${sql}::text`;
    marked = type.category === 'N' ? `${sql} <> 0` : matches(text, 't|true|y|yes|on|1');
  }
  const when = filtersSql(bound, table, entry.softDelete?.when);
  // The plain form is the one that a partial index is declared with.
  const plain = when.length === 0 && !marker.boolean && family !== 'boolean';
  const kept = plain ? `${sql} is null` : `(${[marked, ...when].join(' and ')}) is not true`;
  return [...conditions, { path: ['softDelete'], sql: kept }];
}

/** The column behind soft delete, and whether a field reads it as a boolean. */
export function softDeleteMarker({
  softDelete,
  fields = [],
}: IndexEntry): { column: string; boolean: boolean } | undefined {
  const field = fields.filter(isColumnField).find(({ name }) => name === softDelete?.field);
  const column = softDelete?.column ?? (field ? columnOf(field) : softDelete?.field);
  return column === undefined ? undefined : { column, boolean: field?.type === 'boolean' };
}
