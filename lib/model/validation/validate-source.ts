// What an entry may say, by the kind of its source. Paths start at the entry.
import type { EngineType } from '../connections/connection';
import { isAggregate, isParent, isRelation, type Field } from '../definition/field';
import type { IndexEntry } from '../definition/pipeline';
import type { Filter } from '../definition/relation';
import { IndexloomError, type Path, type Problem } from '../errors';
import { errorAt, warningAt } from '../problem';

export function noLogError(): IndexloomError {
  return new IndexloomError('no_log', 'An index has no log of its changes, so live sync cannot follow it.', {
    remedy: 'Schedule incremental runs instead.',
  });
}

export function* validateForDatabase({ query }: IndexEntry): Generator<Problem> {
  const remedy = 'Use "filters", or give a SELECT as "sql".';
  if (query !== undefined)
    yield errorAt(['query'], 'not_for_source', '"query" is for a source that is an index', remedy);
}

function refused(path: Path, what: string, remedy = 'Map an attribute or a dotted path instead.'): Problem {
  return errorAt(path, 'not_for_source', `${what} needs Postgres, and the source is an index`, remedy);
}

export function* validateForIndexSource(entry: IndexEntry, engine: EngineType): Generator<Problem> {
  if (entry.sql !== undefined) yield refused(['sql'], '"sql"', 'Name the index as "table".');
  if (entry.follows) yield refused(['follows'], '"follows"', 'Remove it.');
  if (typeof entry.query === 'object' && (engine === 'meilisearch' || engine === 'typesense'))
    yield errorAt(['query'], 'not_for_source', 'This engine takes its filter as text');
  for (const key of ['cursor', 'schema'] as const) {
    if (entry[key] !== undefined)
      yield warningAt([key], 'unused_key', `"${key}" does nothing where the source is an index`);
  }
  yield* inFilters(entry.filters, ['filters']);
  yield* inFilters(entry.softDelete?.when, ['softDelete', 'when']);
  yield* inFields(entry.fields, []);
}

function* inFilters(filters: Filter[] = [], path: Path): Generator<Problem> {
  for (const [at, filter] of filters.entries()) yield* inFilter(filter, [...path, at]);
}

function* inFilter(filter: Filter, path: Path): Generator<Problem> {
  const remedy = 'Filter on an attribute, or use "query".';
  if ('any' in filter) yield* inFilters(filter.any, [...path, 'any']);
  else if ('not' in filter) yield* inFilter(filter.not, [...path, 'not']);
  else if ('raw' in filter) yield refused(path, 'A "raw" filter, which is SQL,', remedy);
  else if ('exists' in filter) yield refused(path, 'An "exists" filter, which is a relation,', remedy);
}

function* inFields(fields: Field[] = [], path: Path): Generator<Problem> {
  for (const [at, field] of fields.entries()) {
    const place = [...path, 'fields', at];
    if (field.kind === 'sql') yield refused(place, `The SQL of "${field.name}"`);
    else if (isRelation(field) || isAggregate(field))
      yield refused(place, `The relation "${field.name}" (${field.kind})`);
    else if (isParent(field)) yield* inFields(field.fields, place);
  }
}
