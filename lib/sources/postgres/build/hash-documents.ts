import type { Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import type { Hashed, KeyRange } from '@/lib/sources/feed';
import { hashed } from '@/lib/sources/hash';
import type { BoundEntry } from '../catalog/bound-entry';
import { rootConditions } from '../compile/filter-sql';
import { keyOperands, selectionSql } from '../compile/selection';
import type { Database } from '../connection/database';
import { isDataError } from '../connection/source-error';
import { buildDocuments, compiledQuery } from './build-documents';
import { copyRows } from './copy-rows';
import { rowIdentifier } from './decode-row';
import { fitsKey } from './ids-of-keys';
import { listKeys } from './list-keys';

const TIMEOUT_MS = 30 * 60_000;

/** Has Postgres build a range's documents, and return only their keys, ids and hashes. */
export async function* hashDocuments(
  source: Database,
  bound: BoundEntry,
  encoding: Encoding,
  { after, upTo }: KeyRange,
  signal?: AbortSignal,
): AsyncGenerator<Hashed[]> {
  const names = [...bound.entry.key.map((_, at) => `k${at}`), ...(encoding.id.from === 'field' ? ['id'] : [])].join(
    ', ',
  );
  const sql = `select ${names}, md5(convert_to(document, 'UTF8'))
    from (${compiledQuery(bound, encoding).sql({ after, upTo })}) _built (${names}, document)`;
  const identify = rowIdentifier(bound, encoding);
  const decode = (columns: (Buffer | null)[]): Hashed => {
    const { key, id } = identify(columns);
    return { key, id, hash: columns.at(-1)!.toString() };
  };
  try {
    for await (const batch of copyRows(source, { sql, decode, timeoutMs: TIMEOUT_MS, signal })) {
      after = batch.at(-1)!.key;
      yield batch;
    }
  } catch (error) {
    if (!isDataError(error)) throw error;
    // Building knows how to find the row at fault, and go on.
    for await (const batch of buildDocuments(source, bound, encoding, { after, upTo }, signal))
      yield batch.map((built) => hashed(built, encoding));
  }
}

/** Those of the keys whose rows exist and pass the entry's filters, in Postgres's own spelling. */
export async function existingKeys(source: Database, bound: BoundEntry, keys: Key[]): Promise<Set<Key>> {
  const key = keyOperands(bound);
  const wanted = keys.filter((value) => fitsKey(key, value));
  if (wanted.length === 0) return new Set();
  const conditions = [...selectionSql(key, { keys: wanted }), ...rootConditions(bound)];
  try {
    return new Set(await listKeys(source, bound, { conditions, limit: 2 * wanted.length }));
  } catch (error) {
    if (!isDataError(error)) throw error;
    const found = new Set<Key>();
    for await (const batch of buildDocuments(source, bound, PLAIN_ENCODING, { keys: wanted }))
      for (const built of batch) found.add(built.key);
    return found;
  }
}
