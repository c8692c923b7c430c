import type { Filter } from '@/lib/model/relation';
import type { FlussoFilter } from './schema';

/** A value of the wrong form for its operator is found when the printed file is read back. */
export function convertFilters(filters: FlussoFilter[] | undefined): Filter[] | undefined {
  return filters?.flatMap((filter): Filter[] => {
    // SQL's own negations leave out nulls; Indexloom's keep them.
    const isNegation = 'op' in filter && (filter.op === 'neq' || filter.op === 'not_in');
    return isNegation ? [filter as Filter, { column: filter.column, op: 'is_not_null' }] : [filter as Filter];
  });
}
