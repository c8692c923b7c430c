import { difference, uniq } from 'es-toolkit';
import { LIMITS } from '../definition/limits';
import { hopPath, hopsOf, type Filter, type Matching, type Relation } from '../definition/relation';
import type { Path, Problem } from '../errors';
import { errorAt, warningAt } from '../problem';

export function* validateFilters(filters: Filter[] = [], path: Path, depth = 1): Generator<Problem> {
  for (const [position, filter] of filters.entries()) yield* validateFilter(filter, [...path, position], depth);
}

/** Covers its hops, and the filters of each of them and of its `when`. */
export function* validateRelation(relation: Relation, path: Path, depth = 1): Generator<Problem> {
  for (const [at, hop] of hopsOf(relation).entries()) {
    const place = [...path, ...hopPath(relation, at)];
    yield* validateMatching(hop, place);
    yield* validateFilters(hop.filters, [...place, 'filters'], depth);
    if (!hop.repeat) continue;
    yield* validateMatching(hop.repeat, [...place, 'repeat']);
    yield* validateFilters(hop.repeat.filters, [...place, 'repeat', 'filters'], depth);
  }
  yield* validateFilters(relation.when, [...path, 'when'], depth);
}

/** `path` is that of the entry or the field that has them. */
export function* validateFollows(follows: Relation[] = [], path: Path): Generator<Problem> {
  for (const [at, relation] of follows.entries()) {
    yield* validateRelation(relation, [...path, 'follows', at]);
    for (const key of ['filters', 'when'] as const) {
      const message = `"${key}" does nothing in "follows": a row that stops matching must be followed too`;
      if (relation[key]?.length) yield warningAt([...path, 'follows', at, key], 'unused_key', message);
    }
  }
}

function* validateMatching({ match, matchPath = {} }: Matching, path: Path): Generator<Problem> {
  const columns = uniq(Object.entries(match).flat());
  for (const column of difference(Object.keys(matchPath), columns)) {
    const message = `"matchPath" names "${column}", which is not a column of "match"`;
    const remedy = `Put the path under the name of the JSON column: one of ${columns.join(', ')}.`;
    yield errorAt([...path, 'matchPath', column], 'invalid_match_path', message, remedy);
  }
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
