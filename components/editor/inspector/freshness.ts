// How a field stays fresh under live sync, as far as the mapping, the catalog and the source's check tell.
import { uniq } from 'es-toolkit';
import type { Table } from '@/lib/model/catalog';
import { isRelation, type Field } from '@/lib/model/definition/field';
import type { IndexEntry, Pipeline } from '@/lib/model/definition/pipeline';
import { hopsOf, tableOf, type Filter, type Relation, type TableName } from '@/lib/model/definition/relation';
import { samePath, startsWith, valueAt } from '@/lib/model/edits/at-path';
import { fieldAt, levelAt, ownerOf, parentOf } from '@/lib/model/edits/outline';
import type { Path, Problem } from '@/lib/model/errors';

/** The check's warnings about what only a pass can follow. */
export const UNFOLLOWED_CODES = ['sql_reads_tables', 'sql_volatile', 'sql_calls_function'];

const UNLOGGED: Partial<Record<Table['kind'], string>> = {
  view: 'a view',
  materialized_view: 'a materialized view',
  foreign: 'a foreign table',
};

export interface Obstacle {
  reason: string;
  remedy?: string;
}

/** The field at a path, and those that it stands in. */
function lineOf(pipeline: Pipeline, path: Path): Field[] {
  const field = fieldAt(pipeline, path);
  return field ? [...lineOf(pipeline, parentOf(path)), field] : [];
}

function filtersOf(relation: Relation): Filter[] {
  return [
    ...(relation.when ?? []),
    ...hopsOf(relation).flatMap(({ filters = [], repeat }) => [...filters, ...(repeat?.filters ?? [])]),
  ];
}

function joinedBy(relation: Relation): TableName[] {
  const inFilter = (filter: Filter): TableName[] => {
    if ('any' in filter) return filter.any.flatMap(inFilter);
    if ('not' in filter) return inFilter(filter.not);
    return 'exists' in filter ? joinedBy(filter.exists) : [];
  };
  return [...hopsOf(relation).map(tableOf), ...filtersOf(relation).flatMap(inFilter)];
}

/** Every table on the way to the field's value, the index's own first. */
export function tablesRead(pipeline: Pipeline, path: Path): TableName[] {
  const entry = valueAt(pipeline, path.slice(0, 2)) as IndexEntry;
  const relations = lineOf(pipeline, path).flatMap((field): Relation[] =>
    isRelation(field) ? [field] : field.kind === 'sql' ? (field.follows ?? []) : [],
  );
  return [tableOf(entry), ...[...relations, ...(entry.follows ?? [])].flatMap(joinedBy)];
}

/** Whether the source's check judges the root, as it does a query, and a view once it has `follows`. */
function judgesRoot(pipeline: Pipeline, path: Path): boolean {
  const { sql, follows } = valueAt(pipeline, path.slice(0, 2)) as IndexEntry;
  return sql !== undefined || Boolean(follows?.length);
}

/** Only the source can judge SQL, and filters, which may compare with the clock. */
export function needsCheck(pipeline: Pipeline, path: Path): boolean {
  return (
    judgesRoot(pipeline, path) ||
    lineOf(pipeline, path).some(
      (field) =>
        ('sql' in field && field.sql !== undefined) ||
        (isRelation(field) ? filtersOf(field).length > 0 : 'filters' in field),
    )
  );
}

/** What keeps a change of this field from showing in the log. */
export function obstaclesOf(
  pipeline: Pipeline,
  path: Path,
  tables: Pick<Table, 'table' | 'kind' | 'rowSecurity'>[],
  problems: Problem[],
): Obstacle[] {
  const root = levelAt(pipeline, path.slice(0, 2)).table.table;
  const ofTables = tables.flatMap(({ table, kind, rowSecurity }): Obstacle[] => {
    const isRootView = kind === 'view' && table === root;
    if (isRootView && judgesRoot(pipeline, path)) return [];
    const remedy = isRootView
      ? "Name its tables under Follows, in the index's settings."
      : 'A table of this database is followed at once.';
    if (UNLOGGED[kind]) return [{ reason: `${table} is ${UNLOGGED[kind]}`, remedy }];
    return rowSecurity && pipeline.rowSecurity === 'apply'
      ? [{ reason: `The policies of ${table} may read anything` }]
      : [];
  });
  const ofSql = problems.filter((problem) => {
    const owner = ownerOf(problem.path);
    // The index's own filters decide which documents there are, and not what a field holds.
    const ofFilter = samePath(owner, path.slice(0, 2)) && problem.path.length > 3;
    return UNFOLLOWED_CODES.includes(problem.code) && !ofFilter && startsWith(path, owner);
  });
  // The warning goes on to say what follows from it, which the line says once for all.
  return [...ofTables, ...ofSql.map(({ message, remedy }) => ({ reason: message.split(', so ')[0]!, remedy }))];
}

export function describeObstacles(obstacles: Obstacle[]): string {
  const remedies = obstacles.flatMap(({ remedy }) => remedy ?? []);
  return uniq([...obstacles.map(({ reason }) => `${reason}.`), ...remedies]).join(' ');
}
