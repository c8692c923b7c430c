import { isParent, isRelation, type Field, type ParentField } from '../definition/field';
import type { IndexEntry, Pipeline } from '../definition/pipeline';
import { tableOf, type TableName } from '../definition/relation';
import type { Path } from '../errors';
import { startsWith, valueAt } from './at-path';

/** An index entry or a relation with fields: the fields below it read the rows of one table. */
export interface Level {
  path: Path;
  table: TableName;
  node: IndexEntry | ParentField;
}

/** A field with its place in the pipeline. Paths start at the pipeline, as those of problems do. */
export interface PlacedField {
  field: Field;
  path: Path;
  /** Field names from the root of the document. */
  names: string[];
  /** The level whose row the field is computed from. */
  level: Level;
}

export function entryPath(position: number): Path {
  return ['indexes', position];
}

export function fieldAt(pipeline: Pipeline, path: Path): Field | undefined {
  return path.at(-2) === 'fields' ? (valueAt(pipeline, path) as Field | undefined) : undefined;
}

export function fieldsAt(pipeline: Pipeline, parent: Path): Field[] {
  return (valueAt(pipeline, [...parent, 'fields']) as Field[] | undefined) ?? [];
}

export function parentOf(path: Path): Path {
  return path.slice(0, -2);
}

export function positionOf(path: Path): number {
  return Number(path.at(-1));
}

/** The level at the path, or else the nearest one above it. */
export function levelAt(pipeline: Pipeline, path: Path): Level {
  const field = fieldAt(pipeline, path);
  if (field && isParent(field) && isRelation(field)) return { path, table: tableOf(field), node: field };
  if (path.length > 2) return levelAt(pipeline, parentOf(path));
  const entry = valueAt(pipeline, path) as IndexEntry;
  return { path, table: tableOf(entry), node: entry };
}

/** Edits never change a pipeline in place, and every view asks for the same outline. */
const outlines = new WeakMap<Pipeline, Map<string, readonly PlacedField[]>>();

/** Every field below an entry or a parent field, in document order. */
export function outline(pipeline: Pipeline, parent: Path): readonly PlacedField[] {
  const known = outlines.get(pipeline) ?? new Map<string, readonly PlacedField[]>();
  const below = (path: Path, names: string[]): PlacedField[] => {
    const level = levelAt(pipeline, path);
    return fieldsAt(pipeline, path).flatMap((field, position) => {
      const placed = { field, path: [...path, 'fields', position], names: [...names, field.name], level };
      return isParent(field) ? [placed, ...below(placed.path, placed.names)] : [placed];
    });
  };
  const placed = known.get(parent.join()) ?? below(parent, []);
  outlines.set(pipeline, known.set(parent.join(), placed));
  return placed;
}

/** The fields that read a level's own row: its children, and those grouped in objects. */
export function fieldsOfLevel(pipeline: Pipeline, level: Level): PlacedField[] {
  return outline(pipeline, level.path).filter((placed) => placed.level.path.length === level.path.length);
}

/** The innermost field that a path, such as a problem's, points into; the entry when there is none. */
export function ownerOf(path: Path): Path {
  let length = 2;
  while (path[length] === 'fields' && typeof path[length + 1] === 'number') length += 2;
  return path.slice(0, length);
}

/** Whether a field can move under `parent` and still read the same table. */
export function canNest(pipeline: Pipeline, path: Path, parent: Path): boolean {
  const target = fieldAt(pipeline, parent);
  if (startsWith(parent, path) || (target && !isParent(target))) return false;
  return levelAt(pipeline, parent).node === levelAt(pipeline, parentOf(path)).node;
}

/** The names of the fields down to a path; none for the entry itself. */
export function namesAt(pipeline: Pipeline, path: Path): string[] {
  const field = fieldAt(pipeline, path);
  return field ? [...namesAt(pipeline, parentOf(path)), field.name] : [];
}
