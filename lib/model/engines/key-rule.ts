import pluralize from 'pluralize';
import { columnOf, isColumnField, type FieldOf } from '../definition/field';
import { entryName } from '../definition/pipeline';
import { PLAIN_ENCODING, type Encoding, type IdLimits, type IdRule } from '../documents/encoding';
import type { IndexTarget, MappedEntry } from './definition';

export function isKeyless(entry: MappedEntry): boolean {
  return entry.key?.length === 0;
}

/** Ids from the source key, where there is one. */
export function keyRule(target: IndexTarget, entry: MappedEntry, rule: IdLimits & { attribute?: string }): IdRule {
  if (isKeyless(entry)) return { from: 'none' };
  return { from: 'key', ...rule, ...(target.entries.length > 1 && { prefix: entryName(entry) }) };
}

/** For an engine that takes documents as Postgres builds them. One for each entry. */
export function plainEncodings(target: IndexTarget): Encoding[] {
  const { maxBytes } = PLAIN_ENCODING.id;
  return target.entries.map((entry) => ({ ...PLAIN_ENCODING, id: keyRule(target, entry, { maxBytes }) }));
}

/** Without a database the key may be unknown. It is then taken to be `id` or, for `albums`, `album_id`. */
export function likelyKey({ key, table = '', fields = [] }: MappedEntry): string[] {
  if (key) return key;
  const mapped = fields.filter(isColumnField).map(columnOf);
  return [['id', `${pluralize.singular(table)}_id`].find((column) => mapped.includes(column)) ?? 'id'];
}

/** The top-level fields that hold a single-column source key, unchanged. */
export function keyFields(entry: MappedEntry): FieldOf<'column'>[] {
  const key = likelyKey(entry);
  // The passages of a row share its key, so there no field identifies a document.
  if (key.length !== 1 || entry.split) return [];
  return (entry.fields ?? [])
    .filter(isColumnField)
    .filter((field) => columnOf(field) === key[0] && !field.array && !field.transforms?.length);
}
