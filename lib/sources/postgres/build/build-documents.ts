import { sumBy } from 'es-toolkit';
import type { Field } from '@/lib/model/definition/field';
import { entryName } from '@/lib/model/definition/pipeline';
import { isRejection, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import type { Built, KeyRange, Selection } from '@/lib/sources/feed';
import type { BoundEntry } from '../catalog/bound-entry';
import { compileQuery, type CompiledQuery } from '../compile/compile-query';
import { isRange, keyOperands, rangeSql, selectionSql } from '../compile/selection';
import type { Database } from '../connection/database';
import { databaseError, isDataError } from '../connection/source-error';
import { copyRows } from './copy-rows';
import { rowDecoder } from './decode-row';
import { findCulprit } from './find-culprit';
import { fitsKey, idsOfKeys } from './ids-of-keys';
import { listKeys } from './list-keys';

const KEYS_TIMEOUT_MS = 5 * 60_000;
const RANGE_TIMEOUT_MS = 30 * 60_000;
/** After an error, the rest of a range is built from lists of this many keys. */
const RECOVERY_KEYS = 1000;

/** What one query should return, so that it is short, and its rows fit in memory. */
export const QUERY_BYTES = 6 * 1024 * 1024;
/** Before any document's size is known. */
const FIRST_STEP_KEYS = 250;

const stepSizes = new WeakMap<BoundEntry, number>();
const compiled = new WeakMap<BoundEntry, Map<string, CompiledQuery>>();

interface Build {
  source: Database;
  bound: BoundEntry;
  encoding: Encoding;
  signal?: AbortSignal;
  /** The fields that have raised errors so far. */
  suspects: Set<Field>;
}

/**
 * Builds the selected documents, each once. A range comes in key order. A document that cannot be built comes as a
 * rejection; a key that has no row, or whose row is filtered out, gives nothing.
 */
export async function* buildDocuments(
  source: Database,
  bound: BoundEntry,
  encoding: Encoding,
  selection: Selection,
  signal?: AbortSignal,
): AsyncGenerator<Built[]> {
  const build = { source, bound, encoding, signal, suspects: new Set<Field>() };
  compiledQuery(bound, encoding);
  const key = keyOperands(bound);
  if ('keys' in selection)
    yield* buildInSteps(
      build,
      selection.keys.filter((value) => fitsKey(key, value)),
    );
  else if (isRange(selection) && key.length > 0) yield* buildRange(build, selection);
  else yield* buildKeyless(build, selection);
}

/** Throws the entry's errors, if it has any. */
export function compiledQuery(bound: BoundEntry, encoding: Encoding): CompiledQuery {
  assertNoErrors(bound.problems, 'invalid_mapping');
  const queries = compiled.get(bound) ?? new Map<string, CompiledQuery>();
  const query = queries.get(JSON.stringify(encoding)) ?? compileQuery(bound, encoding);
  compiled.set(bound, queries.set(JSON.stringify(encoding), query));
  return query;
}

function run({ source, bound, encoding, signal }: Build, selection: Selection): AsyncGenerator<Built[]> {
  const { sql, faults } = compiledQuery(bound, encoding);
  // Without a key, one query reads the whole table.
  const rangeTimeoutMs = bound.entry.key.length > 0 ? RANGE_TIMEOUT_MS : 0;
  const timeoutMs = isRange(selection) ? rangeTimeoutMs : KEYS_TIMEOUT_MS;
  return copyRows(source, { sql: sql(selection), decode: rowDecoder(bound, encoding, faults), timeoutMs, signal });
}

async function* buildKeyless(build: Build, selection: Selection): AsyncGenerator<Built[]> {
  try {
    yield* run(build, selection);
  } catch (error) {
    if (!isDataError(error)) throw error;
    const message = `A row of "${entryName(build.bound.entry)}" cannot be built: ${databaseError(error)?.message}`;
    const remedy = 'Correct the value or the SQL. With a "key", only that one document would be rejected.';
    throw new IndexloomError('value_error', message, { remedy, cause: error });
  }
}

async function* buildRange(build: Build, { after, upTo }: KeyRange): AsyncGenerator<Built[]> {
  try {
    for await (const batch of run(build, { after, upTo })) {
      after = batch.at(-1)!.key;
      yield batch;
    }
  } catch (error) {
    if (!isDataError(error)) throw error;
    for (let more = true; more;) {
      // Without the filters, since one of them may be what raised the error.
      const conditions = rangeSql(keyOperands(build.bound), { after, upTo });
      const keys = await listKeys(build.source, build.bound, { conditions, limit: RECOVERY_KEYS });
      yield* buildKeys(build, [...new Set(keys)], new Set());
      after = keys.at(-1);
      more = keys.length === RECOVERY_KEYS;
    }
  }
}

/** Asks for as many keys at a time as make a range's worth of bytes, judged by the documents built last. */
async function* buildInSteps(build: Build, keys: Key[]): AsyncGenerator<Built[]> {
  const done = new Set<Key>();
  for (let start = 0; start < keys.length;) {
    const some = keys.slice(start, start + (stepSizes.get(build.bound) ?? FIRST_STEP_KEYS));
    start += some.length;
    let [documents, bytes] = [0, 0];
    for await (const batch of buildKeys(build, some, done)) {
      documents += batch.length;
      bytes += sumBy(batch, (built) => (isRejection(built) ? 0 : built.body.length));
      yield batch;
    }
    if (bytes > 0) stepSizes.set(build.bound, Math.ceil((QUERY_BYTES * documents) / bytes));
  }
}

/** An error that no guard foresaw fails a whole query, so the keys are halved until one is left to blame. */
async function* buildKeys(build: Build, keys: Key[], done: Set<Key>): AsyncGenerator<Built[]> {
  if (keys.length === 0) return;
  try {
    for await (const batch of run(build, { keys })) {
      const fresh = batch.filter(({ key }) => !done.has(key));
      for (const { key } of fresh) done.add(key);
      if (fresh.length > 0) yield fresh;
    }
  } catch (error) {
    if (!isDataError(error)) throw error;
    const left = keys.filter((key) => !done.has(key));
    if (keys.length === 1) return yield* reject(build, keys[0]!, error, done);
    const half = Math.ceil(left.length / 2);
    yield* buildKeys(build, left.slice(0, half), done);
    yield* buildKeys(build, left.slice(half), done);
  }
}

async function* reject(build: Build, requested: Key, error: unknown, done: Set<Key>): AsyncGenerator<Built[]> {
  const { source, bound, encoding } = build;
  const conditions = selectionSql(keyOperands(bound), { keys: [requested] });
  // Text that is not valid for the key's type names no row.
  const [key] = await listKeys(source, bound, { conditions, limit: 1 }).catch((cause: unknown) => {
    if (isDataError(cause)) return [];
    throw cause;
  });
  if (key === undefined || done.has(key)) return;
  done.add(key);
  const id = (await idsOfKeys(source, bound, encoding, [key])).get(key) ?? '';
  const field = await findCulprit(source, bound, key, build.suspects);
  const reason = `${field ? `"${field}"` : 'The document'} cannot be built: ${databaseError(error)?.message}`;
  yield [{ key, id, code: 'value_error', reason, ...(field && { field }) }];
}
