import { describeFilter } from '@/lib/model/definition/describe-filter';
import { isRejection, keyParts, toKey, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Preview, PreviewedDocument } from '@/lib/model/documents/preview';
import { IndexloomError, type Path } from '@/lib/model/errors';
import { ranOutOfTime, type Built, type Feed } from '../feed';
import { closeJson } from './close-json';

const SHOWN_BYTES = 128 * 1024;
const TIMEOUT_MS = 15_000;
const SHOWN_PASSAGES = 100;

export interface PreviewRequest {
  /** Without it, the first documents. */
  key?: Key;
  limit?: number;
  timeoutMs?: number;
}

/** Builds documents exactly as a load would, and reads only their rows. */
export async function previewDocuments(
  feed: Feed,
  encoding: Encoding,
  { key, limit = 1, timeoutMs = TIMEOUT_MS }: PreviewRequest = {},
): Promise<Preview> {
  const started = performance.now();
  const signal = AbortSignal.timeout(timeoutMs);
  const show = async (batches: AsyncIterable<Built[]>): Promise<PreviewedDocument[]> => {
    const shown: PreviewedDocument[] = [];
    try {
      for await (const batch of batches) {
        if (shown.push(...batch.map(toPreviewed)) > SHOWN_PASSAGES * limit) break;
      }
    } catch (error) {
      if (!ranOutOfTime(error)) throw error;
      throw new IndexloomError('source_timeout', `The preview took more than ${timeoutMs / 1000} seconds.`, {
        remedy: 'Look for missing join indexes and slow SQL expressions among the problems.',
      });
    }
    return shown.slice(0, SHOWN_PASSAGES * limit);
  };

  if (feed.entry.key.length === 0) {
    const first = Math.max(Number(key && /^\d{1,9}$/.exec(keyParts(key).join())?.[0]) || 1, 1);
    const rows = await show(feed.build(encoding, { offset: first - 1, limit: limit + 1 }, signal));
    const keyAt = (offset: number): Key => toKey([`${first + offset}`]);
    return {
      documents: rows.slice(0, limit).map((document, at) => ({ ...document, key: keyAt(at) })),
      previous: first > 1 ? keyAt(-1) : undefined,
      next: rows.length > limit ? keyAt(limit) : undefined,
      elapsedMs: performance.now() - started,
    };
  }

  const documents = await show(
    key ? feed.build(encoding, { keys: [key] }, signal) : feed.first(encoding, limit, timeoutMs),
  );
  const elapsedMs = performance.now() - started;
  const excluded = key && documents.length === 0 && (await whyExcluded(feed, key));
  if (excluded) documents.push({ key, id: '', bytes: 0, truncated: false, excluded });
  const last = key ?? documents.at(-1)?.key;
  // One after the other, since a second connection costs more than either query.
  const previous = key && (await feed.neighbour(key, '<'));
  return { documents, previous, next: last && (await feed.neighbour(last, '>')), elapsedMs };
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

function describeExclusion({ entry }: Feed, [, position]: Path): string {
  const filter = entry.filters?.[Number(position)];
  if (filter) return `This row does not match the filter ${describeFilter(filter)}.`;
  return `This row is soft-deleted: "${entry.softDelete?.column ?? entry.softDelete?.field}" is set.`;
}

/** Why a key gives no document, where its row exists. */
export async function whyExcluded(feed: Feed, key: Key): Promise<PreviewedDocument['excluded']> {
  const path = await feed.exclusion(key);
  return path && { path, message: describeExclusion(feed, path) };
}
