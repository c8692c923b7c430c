import { isPlainObject } from 'es-toolkit';
import type { Problem } from '../errors';
import { fieldSchema, isParent, type Field } from '../field';
import { LIMITS } from '../limits';
import { indexSchema, type IndexEntry } from '../pipeline';
import { validateEntries } from '../validation/validate-entries';
import { checkShape } from './check-shape';

/** Checks the rules on what is sound in a malformed pipeline, so that one pass shows all that needs mending. */
export function salvageProblems(pipeline: unknown): Problem[] {
  const entries = listAt(pipeline, 'indexes').slice(0, LIMITS.indexes).map(salvageEntry);
  return validateEntries(entries);
}

function salvageEntry(data: unknown, position: number): IndexEntry {
  const fields = salvageFields(data, 0);
  const entry = checkShape(indexSchema, isPlainObject(data) && { ...data, fields: [] }).value;
  // `allColumns` quiets the rules that need to know every field.
  const standIn = { table: standInName(position), allColumns: true };
  const isSound = isPlainObject(data) && (data.fields === undefined || Array.isArray(data.fields));
  return { ...(entry && isSound ? entry : standIn), fields };
}

function salvageFields(parent: unknown, depth: number): Field[] {
  return listAt(parent, 'fields')
    .slice(0, LIMITS.fields + 1)
    .map((data, position): Field => {
      const given = isPlainObject(data) ? data : {};
      const name = typeof given.name === 'string' && given.name ? given.name : standInName(position);
      const fields = depth < LIMITS.depth ? salvageFields(given, depth + 1) : [];
      if (fields.length === 0) return checkShape(fieldSchema, given).value ?? { name, type: 'keyword' };
      const field = checkShape(fieldSchema, { ...given, fields: [] }).value;
      return field && isParent(field) ? { ...field, fields } : { name, kind: 'object', fields };
    });
}

function listAt(data: unknown, key: string): unknown[] {
  return isPlainObject(data) && Array.isArray(data[key]) ? data[key] : [];
}

function standInName(position: number): string {
  return `item ${position + 1}`;
}
