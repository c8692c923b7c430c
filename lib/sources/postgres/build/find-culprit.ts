import { isParent, type Field } from '@/lib/model/definition/field';
import { leavesOf, shapeOf } from '@/lib/model/definition/shape';
import type { Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import type { BoundEntry } from '../catalog/bound-entry';
import { compileQuery } from '../compile/compile-query';
import { queryRows, type Database } from '../connection/database';
import { isDataError } from '../connection/source-error';

/**
 * The dotted name of the leaf that makes one document's query fail, found by building ever fewer leaves. There is none
 * when a filter is at fault. `suspects` remembers the answer, to be tried first for the next document.
 */
export async function findCulprit(
  source: Database,
  bound: BoundEntry,
  key: Key,
  suspects: Set<Field>,
): Promise<string | undefined> {
  async function fails(leaves: Field[]): Promise<boolean> {
    const marker = bound.entry.fields.filter(({ name }) => name === bound.entry.softDelete?.field);
    const entry = { ...bound.entry, fields: prune(bound.entry.fields, new Set([...leaves, ...marker])) };
    const sql = compileQuery({ ...bound, entry }, PLAIN_ENCODING).sql({ keys: [key] });
    try {
      await queryRows(source, `select length(document) from (${sql}) _built`);
      return false;
    } catch (error) {
      if (isDataError(error)) return true;
      throw error;
    }
  }

  const shapes = leavesOf(shapeOf(bound.entry.fields));
  const nameOf = (leaf?: Field): string | undefined => shapes.find(({ field }) => field === leaf)?.names.join('.');
  if (await fails([])) return undefined;
  for (const suspect of suspects) if (await fails([suspect])) return nameOf(suspect);

  let leaves = shapes.map(({ field }) => field);
  while (leaves.length > 1) {
    const first = leaves.slice(0, leaves.length >> 1);
    leaves = (await fails(first)) ? first : leaves.slice(first.length);
  }
  if (!leaves[0] || !(await fails(leaves))) return undefined;
  suspects.add(leaves[0]);
  return nameOf(leaves[0]);
}

function prune(fields: Field[], kept: Set<Field>): Field[] {
  return fields.flatMap((field): Field[] => {
    if (!isParent(field)) return kept.has(field) ? [field] : [];
    const children = prune(field.fields, kept);
    return children.length > 0 ? [{ ...field, fields: children }] : [];
  });
}
