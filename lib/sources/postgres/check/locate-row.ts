import { tableOf } from '@/lib/model/definition/relation';
import type { Key } from '@/lib/model/documents/document';
import type { Path } from '@/lib/model/errors';
import { listDocumentKeys } from '../build/build-first';
import { fitsKey } from '../build/ids-of-keys';
import { listKeys } from '../build/list-keys';
import type { BoundEntry } from '../catalog/bound-entry';
import { rootRules } from '../compile/filter-sql';
import { keyList, keyLiteral, keyOperands, selectionSql } from '../compile/selection';
import { where } from '../compile/step-sql';
import { queryArrays, withinTime, type Database } from '../connection/database';
import { isDataError, isTimeout } from '../connection/source-error';
import { fromTable } from '../quote';

// Where a row stands among the documents, for the preview.
const TIMEOUT_MS = 15_000;
const NEIGHBOUR_TIMEOUT_MS = 1000;

/** Text that is not valid for the key's type has no row, and no place among the others. */
async function unlessInvalid<Item>(bound: BoundEntry, key: Key, find: () => Promise<Item[]>): Promise<Item[]> {
  if (!fitsKey(keyOperands(bound), key)) return [];
  return find().catch((error: unknown) => (isDataError(error) ? [] : Promise.reject(error)));
}

/** The nearest document or, where the filters let so few rows through that it is far away, the nearest row. */
export async function neighbourOf(
  source: Database,
  bound: BoundEntry,
  key: Key,
  side: '<' | '>',
): Promise<Key | undefined> {
  const columns = keyOperands(bound);
  const [found] = await unlessInvalid(bound, key, () => {
    const conditions = [`(${keyList(columns)}) ${side} ${keyLiteral(columns, key)}`];
    const query = { conditions, limit: 1, descending: side === '<' };
    return listDocumentKeys(withinTime(source, NEIGHBOUR_TIMEOUT_MS), bound, query).catch((error: unknown) =>
      isTimeout(error) ? listKeys(withinTime(source, TIMEOUT_MS), bound, query) : Promise.reject(error),
    );
  });
  return found;
}

export async function exclusionOf(source: Database, bound: BoundEntry, key: Key): Promise<Path | undefined> {
  const rules = rootRules(bound);
  const [passes] = await unlessInvalid(bound, key, async () => {
    const text = `select ${rules.map(({ sql }) => `(${sql}) is true`).join(', ')} from ${fromTable(tableOf(bound.entry))}
      ${where(selectionSql(keyOperands(bound), { keys: [key] }))} limit 1`;
    return queryArrays<boolean>(source, text, { timeoutMs: TIMEOUT_MS });
  });
  return passes && rules[passes.indexOf(false)]?.path;
}
