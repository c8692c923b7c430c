import type { Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Built } from '@/lib/sources/feed';
import type { BoundEntry } from '../catalog/bound-entry';
import { rootConditions } from '../compile/filter-sql';
import { keyOperands, rangeSql } from '../compile/selection';
import { withinTime, type Database } from '../connection/database';
import { isDataError } from '../connection/source-error';
import { buildDocuments, compiledQuery } from './build-documents';
import { listKeys, type KeyQuery } from './list-keys';

/** Pages grow from the first size to the last, so that a reader who stops early has cost little. */
const FIRST_PAGE = 50;
const LARGEST_PAGE = 2000;

/** The first documents in key order. It reads only their rows, however large the table is. */
export async function* buildFirst(
  unhurried: Database,
  bound: BoundEntry,
  encoding: Encoding,
  limit: number,
  timeoutMs?: number,
): AsyncGenerator<Built[]> {
  const source = timeoutMs ? withinTime(unhurried, timeoutMs) : unhurried;
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  compiledQuery(bound, encoding);
  if (bound.entry.key.length === 0) return yield* buildDocuments(source, bound, encoding, { offset: 0, limit }, signal);
  let after: Key | undefined;
  for (let left = limit, size = FIRST_PAGE; left > 0; size = Math.min(size * 4, LARGEST_PAGE)) {
    const page = { conditions: rangeSql(keyOperands(bound), { after }), limit: Math.min(left, size) };
    const keys = await listDocumentKeys(source, bound, page);
    for await (const batch of buildDocuments(source, bound, encoding, { keys }, signal)) {
      left -= batch.length;
      yield batch;
    }
    if (keys.length < page.limit) return;
    after = keys.at(-1);
  }
}

/** Keys of rows that pass the entry's filters or, where a filter raises an error, of any rows. */
export function listDocumentKeys(source: Database, bound: BoundEntry, query: KeyQuery): Promise<Key[]> {
  const conditions = [...query.conditions, ...rootConditions(bound)];
  return listKeys(source, bound, { ...query, conditions }).catch((error: unknown) => {
    if (!isDataError(error)) throw error;
    return listKeys(source, bound, query);
  });
}
