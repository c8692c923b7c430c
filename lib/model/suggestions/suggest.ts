import type { Table } from '../catalog';
import { isColumnField, isParent, isRelation, type Field } from '../definition/field';
import type { IndexEntry, Pipeline } from '../definition/pipeline';
import type { Filter } from '../definition/relation';
import { setAt, valueAt } from '../edits/at-path';
import { excludeColumns, includeColumns, includedColumns } from '../edits/columns';
import { addFields, type Edited } from '../edits/fields';
import { fieldsOfLevel, outline, type Level } from '../edits/outline';
import { countOf } from '../format';
import { coordinatePairs, cursorColumn, looksSecret, softDeleteColumn } from './column-names';
import { byLocale, localeColumn } from './locales';
import { guessFlags } from './search-flags';

/** An edit that the catalog makes likely. It is offered, and never made unasked. */
export interface Suggestion {
  /** The same from one edit to the next, so that it can be dismissed. */
  id: string;
  title: string;
  reason: string;
  /** Whether the edit is only a start, which is completed in the inspector. */
  inspect?: boolean;
  apply(): Edited;
}

interface Subject {
  pipeline: Pipeline;
  level: Level;
  table: Table;
  /** The table's columns when the pipeline was last saved, where that is known. */
  knownColumns?: string[];
}

export function suggest(subject: Subject): Suggestion[] {
  const { schema, table } = subject.table;
  const isRoot = subject.level.path.length === 2;
  const rules = [
    secrets,
    newColumns,
    locales,
    ...(isRoot ? [softDelete, points, cursor, searchFlags] : [deletedRows, points]),
  ];
  return rules.flatMap((rule) => rule(subject)).map((found) => ({ ...found, id: `${schema}.${table} ${found.id}` }));
}

function setKey({ pipeline, level }: Subject, key: string, value: unknown): () => Edited {
  return () => ({ pipeline: setAt(pipeline, [...level.path, key], value), path: level.path });
}

function secrets({ pipeline, level, table }: Subject): Suggestion[] {
  const included = includedColumns(pipeline, level, table.columns);
  return table.columns
    .filter((column) => included.has(column.name) && looksSecret(column))
    .map(({ name }) => ({
      id: `secret ${name}`,
      title: `Leave out ${name}`,
      reason: 'It looks like a secret, and anyone who can search the index could read it.',
      apply: () => excludeColumns(pipeline, level, [name]),
    }));
}

function newColumns({ pipeline, level, table, knownColumns }: Subject): Suggestion[] {
  if (!knownColumns) return [];
  const seen = new Set([...knownColumns, ...includedColumns(pipeline, level, table.columns)]);
  return table.columns
    .filter((column) => !seen.has(column.name) && !looksSecret(column))
    .map((column) => ({
      id: `new ${column.name}`,
      title: `Add new column ${column.name}`,
      reason: `It was added to ${table.table} after the last save.`,
      apply: () => includeColumns(pipeline, level.path, [column]),
    }));
}

function locales({ pipeline, level, table }: Subject): Suggestion[] {
  const [path, column] = [level.path.slice(0, 2), localeColumn(table)];
  const entry = valueAt(pipeline, path) as IndexEntry;
  if (!column || entry.forEach || isFiltered(level, column.name)) return [];
  const apply = (): Edited => ({
    pipeline: setAt(pipeline, path, byLocale(entry, [{ place: level.path.slice(2), column }])),
    path,
  });
  return [
    {
      id: 'locales',
      title: `One index for each ${column.name}`,
      reason: 'Each language can then have its own stemming.',
      inspect: true,
      apply,
    },
  ];
}

function softDelete(subject: Subject): Suggestion[] {
  const column = softDeleteColumn(subject.table)?.name;
  if (!column || 'softDelete' in subject.level.node || isFiltered(subject.level, column)) return [];
  const reason = `Rows marked by ${column} would otherwise stay searchable.`;
  return [
    { id: 'soft delete', title: `Soft delete by ${column}`, reason, apply: setKey(subject, 'softDelete', { column }) },
  ];
}

function deletedRows(subject: Subject): Suggestion[] {
  const marker = softDeleteColumn(subject.table);
  if (!marker || isFiltered(subject.level, marker.name)) return [];
  const column = marker.name;
  const filter: Filter = marker.type.category === 'B' ? { column, op: 'neq', value: true } : { column, op: 'is_null' };
  const apply = setKey(subject, 'filters', [...filtersOf(subject.level), filter]);
  const reason = `Rows marked by ${column} would otherwise be embedded.`;
  return [{ id: 'deleted rows', title: `Skip deleted ${subject.table.table}`, reason, apply }];
}

function filtersOf({ node }: Level): Filter[] {
  return ('filters' in node && node.filters) || [];
}

function isFiltered(level: Level, column: string): boolean {
  return filtersOf(level).some((filter) => 'column' in filter && filter.column === column);
}

function points({ pipeline, level, table }: Subject): Suggestion[] {
  const used = fieldsOfLevel(pipeline, level).flatMap(({ field }) => (field.kind === 'geo' ? [field.lat] : []));
  return coordinatePairs(table)
    .filter(({ lat }) => !used.includes(lat))
    .map(({ name, lat, lon }) => ({
      id: `point ${lat}`,
      title: `Make a point of ${lat} and ${lon}`,
      reason: 'A point can be filtered and sorted by distance.',
      apply: () => {
        const rest = excludeColumns(pipeline, level, [lat, lon]).pipeline;
        const first = fieldsOfLevel(rest, level).find(({ field, names }) => isRelation(field) && names.length === 1);
        const point: Field = { name, kind: 'geo', lat, lon, filterable: true, sortable: true };
        return addFields(rest, level.path, [point], first && Number(first.path.at(-1)));
      },
    }));
}

function cursor(subject: Subject): Suggestion[] {
  const column = cursorColumn(subject.table)?.name;
  if (!column || (subject.level.node as IndexEntry).cursor) return [];
  const reason = 'Incremental runs can then read only the rows that changed.';
  return [{ id: 'cursor', title: `Use ${column} as cursor`, reason, apply: setKey(subject, 'cursor', column) }];
}

function searchFlags({ pipeline, level }: Subject): Suggestion[] {
  const fields = outline(pipeline, level.path);
  if (fields.some(({ field }) => !isParent(field) && field.searchable)) return [];
  const guessed = fields.flatMap(({ field, path, names }) => {
    const flags = isColumnField(field) ? guessFlags(field.name, field.type, names.length > 1) : {};
    return flags.searchable ? [{ path, names, field: { ...flags, ...field, searchable: true } }] : [];
  });
  if (guessed.length === 0) return [];
  return [
    {
      id: 'searchable',
      title: `Mark ${countOf(guessed.length, 'field')} searchable`,
      reason: `With no flags every field is searched, which slows indexing. Flag ${guessed.map(({ names }) => names.join('.')).join(', ')}.`,
      apply: () => ({
        pipeline: guessed.reduce((edited, { path, field }) => setAt(edited, path, field), pipeline),
        path: level.path,
      }),
    },
  ];
}
