import type { IdLimits, IdRule } from '../encoding';
import { columnOf, isColumnField, type FieldOf } from '../field';
import { entryName } from '../pipeline';
import type { IndexTarget, MappedEntry } from './definition';

export function isKeyless(entry: MappedEntry): boolean {
  return entry.key?.length === 0;
}

/** Ids from the source key, where there is one. */
export function keyRule(target: IndexTarget, entry: MappedEntry, rule: IdLimits & { attribute?: string }): IdRule {
  if (isKeyless(entry)) return { from: 'none' };
  return { from: 'key', ...rule, ...(target.entries.length > 1 && { prefix: entryName(entry) }) };
}

/** The top-level fields that hold a single-column source key, unchanged. An unknown key is taken to be `id`. */
export function keyFields({ key = ['id'], fields = [] }: MappedEntry): FieldOf<'column'>[] {
  if (key.length !== 1) return [];
  return fields
    .filter(isColumnField)
    .filter((field) => columnOf(field) === key[0] && !field.array && !field.transforms?.length);
}
