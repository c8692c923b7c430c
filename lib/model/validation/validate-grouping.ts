// A group has no columns but those that it is grouped by. The others are reached by aggregates with no table.
import { columnOf, isAggregate, isColumnField, isRelation, type AggregateField, type Field } from '../definition/field';
import { hopPath, hopsOf, type Filter, type Relation } from '../definition/relation';
import type { Path, Problem } from '../errors';
import { errorAt } from '../problem';
import { repeats } from './repeats';
import { validateFilters } from './validate-filters';

type Read = [column: string, path: Path];

const JOIN_KEYS = ['through', 'schema', 'matchPath', 'repeat', 'cursor', 'when'] as const;

/** `group` has the columns of the `groupBy` that the field stands in, if it does. */
export function* validateGrouping(field: Field, path: Path, group: string[] | undefined): Generator<Problem> {
  if (isAggregate(field) && !isRelation(field)) yield* validateWithoutTable(field, path, group !== undefined);
  if (group) yield* notGrouped(readsOfRow(field, path), group);
  if (field.kind !== 'has_many' && field.kind !== 'many_to_many') return;
  const { groupBy, keyBy, orderBy = [] } = field;
  if (!groupBy) return;
  for (const [column, at] of repeats(groupBy)) {
    yield errorAt([...path, 'groupBy', at], 'duplicate_group_column', `"groupBy" names "${column}" twice`);
  }
  const reads = orderBy.map(({ column }, at): Read => [column, [...path, 'orderBy', at, 'column']]);
  yield* notGrouped(keyBy === undefined ? reads : [...reads, [keyBy, [...path, 'keyBy']]], groupBy);
}

function* validateWithoutTable(field: AggregateField, path: Path, grouped: boolean): Generator<Problem> {
  const joins = field.table !== undefined || field.match !== undefined || JOIN_KEYS.some((key) => key in field);
  if (grouped && !joins) return yield* validateFilters(field.filters, [...path, 'filters']);
  const key = field.table === undefined ? 'table' : 'match';
  const remedy = grouped
    ? `Give both "table" and "match". To cover the group, give neither, and none of ${JOIN_KEYS.join(', ')}.`
    : 'Give "table" and "match". Only an aggregate inside a "groupBy" goes without them.';
  yield errorAt([...path, key], 'missing_key', `"${key}" is missing`, remedy);
}

function* notGrouped(reads: Read[], group: string[]): Generator<Problem> {
  for (const [column, path] of reads.filter(([name]) => !group.includes(name))) {
    const message = `"${column}" is not in "groupBy", so a group has no one value for it`;
    yield errorAt(path, 'not_grouped', message, 'Add it to "groupBy", or use an aggregate with no "table".');
  }
}

/** The columns that a field names of the row that it stands in. Only the database can tell those of SQL. */
function readsOfRow(field: Field, path: Path): Read[] {
  if (isColumnField(field)) return [[columnOf(field), [...path, field.column ? 'column' : 'name']]];
  if (field.kind === 'geo')
    return (['column', 'lat', 'lon'] as const).flatMap((key): Read[] =>
      field[key] ? [[field[key], [...path, key]]] : [],
    );
  return isRelation(field) ? relationReads(field, path) : [];
}

function relationReads(relation: Relation, path: Path): Read[] {
  const match = [...path, ...hopPath(relation, 0), 'match'];
  return [
    ...Object.keys(hopsOf(relation)[0]!.match).map((column): Read => [column, [...match, column]]),
    ...(relation.when ?? []).flatMap((filter, at) => filterReads(filter, [...path, 'when', at])),
  ];
}

function filterReads(filter: Filter, path: Path): Read[] {
  if ('any' in filter) return filter.any.flatMap((one, at) => filterReads(one, [...path, 'any', at]));
  if ('not' in filter) return filterReads(filter.not, [...path, 'not']);
  if ('exists' in filter) return relationReads(filter.exists, [...path, 'exists']);
  return 'column' in filter ? [[filter.column, [...path, 'column']]] : [];
}
