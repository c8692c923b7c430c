import type { FilterValue } from './primitives';
import type { ColumnFilter, Filter } from './relation';

export const OPERATORS: Record<ColumnFilter['op'], string> = {
  eq: '=',
  neq: '≠',
  lt: '<',
  lte: '≤',
  gt: '>',
  gte: '≥',
  like: 'like',
  ilike: 'like, any case',
  in: 'is one of',
  not_in: 'is none of',
  between: 'is between',
  is_null: 'is null',
  is_not_null: 'is not null',
};

/** In a few words, for the editor and for the reason why a row has no document. */
export function describeFilter(filter: Filter): string {
  if ('raw' in filter) return filter.raw;
  if ('any' in filter) return `(${filter.any.map(describeFilter).join(' or ')})`;
  if ('not' in filter) return `not ${describeFilter(filter.not)}`;
  if ('exists' in filter) return `has ${filter.exists.table}`;
  return [
    filter.column,
    OPERATORS[filter.op],
    ...('value' in filter ? [[filter.value].flat().map(describeValue).join(', ').slice(0, 100)] : []),
  ].join(' ');
}

/** A reference is shown as it is written in a file. */
export function describeValue(value: FilterValue): string {
  if (typeof value !== 'object') return String(value);
  return 'var' in value ? `{ var: ${value.var} }` : `{ env: ${value.env} }`;
}
