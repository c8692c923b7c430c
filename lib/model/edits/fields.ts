import { columnOf, isColumnField, isParent, type Field } from '../definition/field';
import type { IndexEntry, Pipeline } from '../definition/pipeline';
import type { Path } from '../errors';
import { setAt, startsWith, valueAt } from './at-path';
import { followAroundEntry, followInEntry } from './field-references';
import { fieldAt, fieldsAt, namesAt, outline, parentOf, positionOf } from './outline';

/** A pipeline after an edit, and where the edited field now stands. */
export interface Edited {
  pipeline: Pipeline;
  path: Path;
}

export function unusedName(name: string, taken: Iterable<string>): string {
  const names = new Set(taken);
  let unused = name;
  for (let nth = 2; names.has(unused); nth += 1) unused = `${name}_${nth}`;
  return unused;
}

/** A column field goes on reading the same column under its new name. */
export function named(field: Field, name: string): Field {
  if (!isColumnField(field)) return { ...field, name };
  return setAt({ ...field, name }, ['column'], columnOf(field) === name ? undefined : columnOf(field));
}

/** A field whose name a sibling or an earlier field has gets a number. */
export function withUnusedNames(fields: Field[], siblings: Field[] = []): Field[] {
  const taken = new Set(siblings.map((field) => field.name));
  return fields.map((field) => {
    const name = unusedName(field.name, taken);
    taken.add(name);
    return name === field.name ? field : named(field, name);
  });
}

/** Adds fields under an entry or a parent field, at the end unless told where. Names that are taken get a number. */
export function addFields(pipeline: Pipeline, parent: Path, fields: Field[], position?: number): Edited {
  const siblings = fieldsAt(pipeline, parent);
  const added = withUnusedNames(fields, siblings);
  const start = position ?? siblings.length;
  return {
    pipeline: setAt(pipeline, [...parent, 'fields'], siblings.toSpliced(start, 0, ...added)),
    path: [...parent, 'fields', start],
  };
}

export function removeField(pipeline: Pipeline, path: Path): Edited {
  const parent = parentOf(path);
  const removed = keepSoftDelete(pipeline, setAt(pipeline, path, undefined), path);
  const neighbour = Math.min(positionOf(path), fieldsAt(removed, parent).length - 1);
  return { pipeline: removed, path: neighbour < 0 ? parent : [...parent, 'fields', neighbour] };
}

export function renameField(pipeline: Pipeline, path: Path, name: string): Edited {
  const field = fieldAt(pipeline, path);
  if (!field) return { pipeline, path };
  const renamed = keepSoftDelete(pipeline, setAt(pipeline, path, named(field, name)), path);
  return { pipeline: followFields(pipeline, renamed, [[path, path]]), path };
}

/** `parent` and `position` are as they stand before the move: the field lands in front of what is there now. */
export function moveField(pipeline: Pipeline, path: Path, parent: Path, position: number): Edited {
  const field = fieldAt(pipeline, path);
  if (!field) return { pipeline, path };
  const target = [...parent, 'fields', position];
  const depth = path.length - 1;
  const shifts = startsWith(target, path.slice(0, depth)) && Number(target[depth]) > positionOf(path);
  const landing = shifts ? target.with(depth, Number(target[depth]) - 1) : target;
  const moved = addFields(setAt(pipeline, path, undefined), parentOf(landing), [field], positionOf(landing));
  const kept = keepSoftDelete(pipeline, moved.pipeline, path);
  return { ...moved, pipeline: followFields(pipeline, kept, [[path, moved.path]]) };
}

export function duplicateField(pipeline: Pipeline, path: Path): Edited {
  const field = fieldAt(pipeline, path);
  return addFields(pipeline, parentOf(path), field ? [structuredClone(field)] : [], positionOf(path) + 1);
}

/** Wraps a field in a new object. */
export function groupField(pipeline: Pipeline, path: Path): Edited {
  const field = fieldAt(pipeline, path);
  const group: Field = { name: 'group', kind: 'object', fields: field ? [field] : [] };
  const grouped = addFields(setAt(pipeline, path, undefined), parentOf(path), [group], positionOf(path));
  const kept = keepSoftDelete(pipeline, grouped.pipeline, path);
  return { ...grouped, pipeline: followFields(pipeline, kept, [[path, [...grouped.path, 'fields', 0]]]) };
}

/** Replaces an object by its fields. */
export function ungroupField(pipeline: Pipeline, path: Path): Edited {
  const field = fieldAt(pipeline, path);
  const removed = removeField(pipeline, path);
  if (!field || !isParent(field) || field.fields.length === 0) return removed;
  const added = addFields(removed.pipeline, parentOf(path), field.fields, positionOf(path));
  const moves = field.fields.map((_, at): Move => [[...path, 'fields', at], path.with(-1, positionOf(path) + at)]);
  return { ...added, pipeline: followFields(pipeline, added.pipeline, moves) };
}

/** Where a field stood before an edit, and where it stands after it. */
type Move = [from: Path, to: Path];

/** Points the keys that named these fields of one entry, or any field in them, at their new names. */
function followFields(before: Pipeline, after: Pipeline, moves: Move[]): Pipeline {
  const entry = moves[0]![0].slice(0, 2);
  const newNames = new Map<string, string[]>();
  for (const [from, to] of moves) {
    const [old, next] = [namesAt(before, from), namesAt(after, to)];
    // Of two namesakes, the one that keeps the name keeps what names it.
    if (fieldsAt(before, parentOf(from)).filter(({ name }) => name === old.at(-1)).length !== 1) continue;
    for (const inner of [[], ...outline(before, from).map(({ names }) => names)])
      newNames.set([...old, ...inner].join('.'), [...next, ...inner]);
  }
  const followed = setAt(after, entry, followInEntry(valueAt(after, entry) as IndexEntry, newNames));
  return followAroundEntry(followed, positionOf(entry), newNames);
}

/** Soft delete by a field that an edit renames, moves or removes goes on by that field's column. */
function keepSoftDelete(before: Pipeline, after: Pipeline, edited: Path): Pipeline {
  const entry = edited.slice(0, 2);
  const { field: marker, ...rest } = (valueAt(before, entry) as IndexEntry).softDelete ?? {};
  if (marker === undefined) return after;
  const find = (pipeline: Pipeline): Field | undefined =>
    outline(pipeline, entry).find(({ names }) => names.join('.') === marker)?.field;
  const field = find(before);
  if (!field || !isColumnField(field) || find(after)) return after;
  return setAt(after, [...entry, 'softDelete'], { column: columnOf(field), ...rest });
}
