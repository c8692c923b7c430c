import { isPlainObject, sumBy } from 'es-toolkit';
import { z } from 'zod';
import { fieldSchema, isParent, type Field } from '../definition/field';
import { LIMITS } from '../definition/limits';
import { indexSchema, type IndexEntry } from '../definition/pipeline';
import type { Problem } from '../errors';
import { validateEntries } from '../validation/validate-entries';
import { findUnsafe, MAX_PROBLEMS } from './check-shape';

/** The file is refused anyway, so one with more fields than this is not worth the wait. */
const MOST_SALVAGED = 2 * LIMITS.fields;

/** Checks the rules on what is sound in a malformed pipeline, so that one pass shows all that needs mending. */
export function salvageProblems(pipeline: unknown): Problem[] {
  const entries = listAt(pipeline, 'indexes').slice(0, LIMITS.indexes);
  if (findUnsafe(entries) || sumBy(entries, countFields) > MOST_SALVAGED) return [];
  return validateEntries(entries.map(salvageEntry)).slice(0, MAX_PROBLEMS);
}

function countFields(parent: unknown): number {
  return sumBy(listAt(parent, 'fields'), (field) => 1 + countFields(field));
}

function sound<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> | undefined {
  return z.validate(schema, data) ? schema.parse(data) : undefined;
}

function salvageEntry(data: unknown, position: number): IndexEntry {
  const fields = salvageFields(data, 0);
  const entry = sound(indexSchema, isPlainObject(data) && { ...data, fields: [] });
  // `allColumns` quiets the rules that need to know every field.
  const standIn = { table: standInName(position), allColumns: true };
  const isSound = isPlainObject(data) && (data.fields === undefined || Array.isArray(data.fields));
  return { ...(entry && isSound ? entry : standIn), fields };
}

function salvageFields(parent: unknown, depth: number): Field[] {
  return listAt(parent, 'fields').map((data, position): Field => {
    const given = isPlainObject(data) ? data : {};
    const name = typeof given.name === 'string' && given.name ? given.name : standInName(position);
    const fields = depth < LIMITS.depth ? salvageFields(given, depth + 1) : [];
    if (fields.length === 0) return sound(fieldSchema, given) ?? { name, type: 'keyword' };
    const field = sound(fieldSchema, { ...given, fields: [] });
    return field && isParent(field) ? { ...field, fields } : { name, kind: 'object', fields };
  });
}

function listAt(data: unknown, key: string): unknown[] {
  return isPlainObject(data) && Array.isArray(data[key]) ? data[key] : [];
}

function standInName(position: number): string {
  return `item ${position + 1}`;
}
