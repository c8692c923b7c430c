import { LIMITS } from '../definition/limits';
import type { Filter, Relation } from '../definition/relation';
import type { Path, Problem } from '../errors';
import { errorAt } from '../problem';

export function* validateFilters(filters: Filter[] = [], path: Path, depth = 1): Generator<Problem> {
  for (const [position, filter] of filters.entries()) yield* validateFilter(filter, [...path, position], depth);
}

/** Covers the filters of the relation itself, of its hops and of its `when`. */
export function* validateRelation({ through, filters, when }: Relation, path: Path, depth = 1): Generator<Problem> {
  for (const [position, hop] of [through ?? []].flat().entries()) {
    const hopPath = Array.isArray(through) ? ['through', position] : ['through'];
    yield* validateFilters(hop.filters, [...path, ...hopPath, 'filters'], depth);
  }
  yield* validateFilters(filters, [...path, 'filters'], depth);
  yield* validateFilters(when, [...path, 'when'], depth);
}

function* validateFilter(filter: Filter, path: Path, depth: number): Generator<Problem> {
  if (depth > LIMITS.filterDepth) {
    yield errorAt(path, 'too_deep', `Filters are nested more than ${LIMITS.filterDepth} levels deep`);
  } else if ('any' in filter) yield* validateFilters(filter.any, [...path, 'any'], depth + 1);
  else if ('not' in filter) yield* validateFilter(filter.not, [...path, 'not'], depth + 1);
  else if ('exists' in filter) yield* validateRelation(filter.exists, [...path, 'exists'], depth + 1);
  else if ('value' in filter && [filter.value].flat().some((value) => String(value).includes('\0'))) {
    yield errorAt([...path, 'value'], 'invalid_value', 'A value cannot hold a NUL character, since Postgres has none');
  } else if (
    'value' in filter &&
    /like$/.test(filter.op) &&
    String(filter.value).replaceAll('\\\\', '').endsWith('\\')
  ) {
    const remedy = 'Write two to match a backslash.';
    yield errorAt([...path, 'value'], 'invalid_value', 'A pattern cannot end in a single backslash', remedy);
  }
}
