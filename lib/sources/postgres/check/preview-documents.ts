import { describeFilter } from '@/lib/model/definition/describe-filter';
import { tableOf } from '@/lib/model/definition/relation';
import { isRejection, keyParts, toKey, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Preview, PreviewedDocument } from '@/lib/model/documents/preview';
import { IndexloomError, type Path } from '@/lib/model/errors';
import { buildDocuments, compiledQuery } from '../build/build-documents';
import { buildFirst, listDocumentKeys } from '../build/build-first';
import type { Built } from '../build/decode-row';
import { fitsKey } from '../build/ids-of-keys';
import { isDataError, listKeys } from '../build/list-keys';
import type { BoundEntry } from '../catalog/bound-entry';
import { rootConditions, softDeleteMarker } from '../compile/filter-sql';
import { keyList, keyLiteral, keyOperands, selectionSql } from '../compile/selection';
import { where } from '../compile/step-sql';
import { withinTime, type Database } from '../connection/database';
import { isTimeout } from '../connection/source-error';
import { fromTable } from '../quote';
import { closeJson } from './close-json';

const SHOWN_BYTES = 128 * 1024;
const TIMEOUT_MS = 15_000;
const NEIGHBOUR_TIMEOUT_MS = 1000;

export interface PreviewRequest {
  /** Without it, the first documents. */
  key?: Key;
  limit?: number;
  timeoutMs?: number;
}

/** Builds documents exactly as a load would, and reads only their rows. */
export async function previewDocuments(
  unhurried: Database,
  bound: BoundEntry,
  encoding: Encoding,
  { key, limit = 1, timeoutMs = TIMEOUT_MS }: PreviewRequest = {},
): Promise<Preview> {
  compiledQuery(bound, encoding);
  const started = performance.now();
  const source = withinTime(unhurried, timeoutMs);
  const signal = AbortSignal.timeout(timeoutMs);
  const show = async (batches: AsyncIterable<Built[]>): Promise<PreviewedDocument[]> => {
    const shown: PreviewedDocument[] = [];
    try {
      for await (const batch of batches) shown.push(...batch.map(toPreviewed));
    } catch (error) {
      throw error === signal.reason || isTimeout(error) ? tooSlow(timeoutMs) : error;
    }
    return shown;
  };

  if (bound.entry.key.length === 0) {
    const first = Math.max(Number(key && /^\d{1,9}$/.exec(keyParts(key).join())?.[0]) || 1, 1);
    const rows = await show(buildDocuments(source, bound, encoding, { offset: first - 1, limit: limit + 1 }, signal));
    const keyAt = (offset: number): Key => toKey([`${first + offset}`]);
    return {
      documents: rows.slice(0, limit).map((document, at) => ({ ...document, key: keyAt(at) })),
      previous: first > 1 ? keyAt(-1) : undefined,
      next: rows.length > limit ? keyAt(limit) : undefined,
      elapsedMs: performance.now() - started,
    };
  }

  const built = await show(
    key
      ? buildDocuments(source, bound, encoding, { keys: [key] }, signal)
      : buildFirst(source, bound, encoding, limit, signal),
  );
  const elapsedMs = performance.now() - started;
  const documents = key && built.length === 0 ? await excludedRow(source, bound, key) : built;
  // One after the other, since a second connection costs more than either query.
  const previous = await neighbour(source, bound, '<', key);
  const next = await neighbour(source, bound, '>', key ?? documents.at(-1)?.key);
  return { documents, previous, next, elapsedMs };
}

function toPreviewed(built: Built): PreviewedDocument {
  const { key, id } = built;
  const body = isRejection(built) ? Buffer.from(built.document ?? '') : built.body;
  const truncated = body.length > SHOWN_BYTES;
  // As a stream, so that a character which the cut divides is left out.
  const text = new TextDecoder().decode(body.subarray(0, SHOWN_BYTES), { stream: true });
  const shown = { key, id, json: truncated ? closeJson(text) : text || undefined, bytes: body.length, truncated };
  return isRejection(built)
    ? { ...shown, rejection: { code: built.code, reason: built.reason, field: built.field } }
    : shown;
}

/** Text that is not valid for the key's type has no row, and no place among the others. */
async function unlessInvalid<Item>(bound: BoundEntry, key: Key, find: () => Promise<Item[]>): Promise<Item[]> {
  if (!fitsKey(keyOperands(bound), key)) return [];
  return find().catch((error: unknown) => (isDataError(error) ? [] : Promise.reject(error)));
}

/** The nearest document or, where the filters let so few rows through that it is far away, the nearest row. */
async function neighbour(source: Database, bound: BoundEntry, side: '<' | '>', key?: Key): Promise<Key | undefined> {
  if (!key) return undefined;
  const columns = keyOperands(bound);
  const [found] = await unlessInvalid(bound, key, () => {
    const conditions = [`(${keyList(columns)}) ${side} ${keyLiteral(columns, key)}`];
    const query = { conditions, limit: 1, descending: side === '<' };
    return listDocumentKeys(withinTime(source, NEIGHBOUR_TIMEOUT_MS), bound, query).catch((error: unknown) =>
      isTimeout(error) ? listKeys(source, bound, query) : Promise.reject(error),
    );
  });
  return found;
}

async function excludedRow(source: Database, bound: BoundEntry, key: Key): Promise<PreviewedDocument[]> {
  const rules = rootConditions(bound);
  const [passes] = await unlessInvalid(bound, key, async () => {
    const text = `select ${rules.map(({ sql }) => `(${sql}) is true`).join(', ')} from ${fromTable(tableOf(bound.entry))}
      ${where(selectionSql(keyOperands(bound), { keys: [key] }))} limit 1`;
    return (await source.read((client) => client.query<boolean[]>({ text, rowMode: 'array' }))).rows;
  });
  const path = passes && rules[passes.indexOf(false)]?.path;
  return path
    ? [{ key, id: '', bytes: 0, truncated: false, excluded: { path, message: exclusionOf(bound, path) } }]
    : [];
}

function exclusionOf({ entry }: BoundEntry, [, position]: Path): string {
  const filter = entry.filters?.[Number(position)];
  if (filter) return `This row does not match the filter ${describeFilter(filter)}.`;
  return `This row is soft-deleted: "${softDeleteMarker(entry)?.column}" is set.`;
}

function tooSlow(timeoutMs: number): IndexloomError {
  return new IndexloomError('source_timeout', `The preview took more than ${timeoutMs / 1000} seconds.`, {
    remedy: 'Look for missing join indexes and slow SQL expressions among the problems.',
  });
}
