import { difference, union } from 'es-toolkit';
import type { Column } from '../catalog';
import { columnOf, groupOf, isColumnField, isRelation, type Field } from '../definition/field';
import type { Pipeline } from '../definition/pipeline';
import type { Path } from '../errors';
import { columnField } from '../suggestions/column-field';
import { looksSecret } from '../suggestions/column-names';
import { setAt } from './at-path';
import { addFields, removeField, type Edited } from './fields';
import { fieldsAt, fieldsOfLevel, levelAt, type Level } from './outline';

/** The column of its own row that a field holds as it stands. */
export function heldColumn(field: Field): string | undefined {
  if (isColumnField(field)) return columnOf(field);
  return field.kind === 'geo' ? field.column : undefined;
}

/** What a mirrored table leaves out; undefined where the level is not a mirror. */
function exclusions({ node }: Level): string[] | undefined {
  return 'allColumns' in node && node.allColumns ? (node.exclude ?? []) : undefined;
}

/** Which of a table's columns reach the document at a level, by a field or by `allColumns`. */
export function includedColumns(pipeline: Pipeline, level: Level, columns: Column[]): Set<string> {
  const excluded = exclusions(level);
  const mirrored = excluded
    ? difference(
        columns.filter((column) => !looksSecret(column)).map((column) => column.name),
        excluded,
      )
    : [];
  return new Set([...mirrored, ...fieldsOfLevel(pipeline, level).flatMap(({ field }) => heldColumn(field) ?? [])]);
}

interface Placing {
  position?: number;
  /** The table's columns. The first new field then follows the one that holds the column before it. */
  order?: Column[];
}

/** Columns go in front of the relations, where readers of a document expect them, unless told where. */
export function includeColumns(
  pipeline: Pipeline,
  parent: Path,
  columns: Column[],
  { position, order = [] }: Placing = {},
): Edited {
  const level = levelAt(pipeline, parent);
  const excluded = exclusions(level);
  if (excluded && position === undefined) {
    const names = columns.map((column) => column.name);
    const mirroring = setExclusions(pipeline, level, difference(excluded, names));
    // A mirror takes what looks secret only where a field names it.
    const secrets = columns.filter(looksSecret).map((column) => columnField(column, { embedded: false }));
    return secrets.length > 0 ? addFields(mirroring, parent, secrets) : { pipeline: mirroring, path: parent };
  }
  const siblings = fieldsAt(pipeline, parent);
  const held = siblings.map(heldColumn);
  const rank = order.findIndex(({ name }) => name === columns[0]?.name);
  const before = order.slice(0, rank).findLast(({ name }) => held.includes(name));
  const follows =
    rank < 0 ? siblings.findLastIndex((field) => !isRelation(field)) : before ? held.indexOf(before.name) : -1;
  const fields = columns.map((column) => columnField(column, { embedded: level.path.length > 2 }));
  // A group has only the columns that it is grouped by.
  const group = groupOf(level.node);
  const grouped = group
    ? setAt(
        pipeline,
        [...level.path, 'groupBy'],
        union(
          group,
          columns.map(({ name }) => name),
        ),
      )
    : pipeline;
  return addFields(grouped, parent, fields, position ?? follows + 1);
}

export function excludeColumns(pipeline: Pipeline, level: Level, names: string[]): Edited {
  const unwanted = new Set<string | undefined>(names);
  const holders = fieldsOfLevel(pipeline, level).filter(({ field }) => unwanted.has(heldColumn(field)));
  const removed = holders.reduceRight((rest, { path }) => removeField(rest, path).pipeline, pipeline);
  const group = difference(groupOf(level.node) ?? [], names);
  if (group.length > 0) return { pipeline: setAt(removed, [...level.path, 'groupBy'], group), path: level.path };
  const excluded = exclusions(level);
  return { pipeline: excluded ? setExclusions(removed, level, union(excluded, names)) : removed, path: level.path };
}

function setExclusions(pipeline: Pipeline, level: Level, names: string[]): Pipeline {
  return setAt(pipeline, [...level.path, 'exclude'], names.length > 0 ? names : undefined);
}
