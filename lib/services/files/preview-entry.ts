import { chunk } from 'es-toolkit';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { keyParts, toKey, type BuiltDocument, type Key, type Rejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { IndexloomError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import type { Feed } from '@/lib/sources/feed';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import type { Connections } from './connections';
import { planFeed } from './plan-entry';
import { usingSourceOf } from './using-source';

export interface PreviewRequest {
  entry: IndexEntry;
  /** Without one, documents are encoded as for `stdout`. */
  destination?: Destination;
  /** The parts of one key after another. */
  keyValues?: string[];
  /** Without one, every document. */
  limit?: number;
}

export interface PreviewReader {
  /** Answers false to have no more. */
  documents(batch: (BuiltDocument | Rejection)[]): Promise<boolean>;
  warn(message: string): void;
}

/** Builds documents as a run would, and hands them over in batches of bounded size. */
export function previewEntry(
  pipeline: Pipeline,
  connections: Connections,
  request: PreviewRequest,
  reader: PreviewReader,
): Promise<void> {
  return usingSourceOf(pipeline, connections, 'preview', async (source) => {
    const { feed, encoding, caveat } = await planFeed(source, pipeline, connections, request);
    if (caveat) reader.warn(caveat);
    const keys = request.keyValues && keysOf(feed, request.keyValues).slice(0, request.limit);
    const unseen = new Set(keys);
    for await (const batch of batchesOf(feed, encoding, keys, request.limit)) {
      for (const { key } of batch) unseen.delete(key);
      if (!(await reader.documents(batch))) return;
    }
    for (const key of unseen) {
      const [found] = (await previewDocuments(feed, encoding, { key })).documents;
      // A key may be spelt otherwise than Postgres prints it, as 07 is; its document has then been handed over.
      if (!found || found.excluded)
        reader.warn(
          `Key ${keyParts(key).join(', ')} has no document. ${found?.excluded?.message ?? 'No row has this key.'}`,
        );
    }
  });
}

async function* batchesOf(
  feed: Feed,
  encoding: Encoding,
  keys: Key[] | undefined,
  limit: number | undefined,
): AsyncGenerator<(BuiltDocument | Rejection)[]> {
  if (keys) return yield* feed.build(encoding, { keys });
  if (limit) return yield* feed.first(encoding, limit);
  await feed.assertUnique(encoding);
  for (const range of (await feed.ranges(encoding)).ranges) yield* feed.build(encoding, range);
}

function keysOf({ entry }: Feed, values: string[]): Key[] {
  const columns = entry.key;
  if (columns.length > 0 && values.length % columns.length === 0) return chunk(values, columns.length).map(toKey);
  const message =
    columns.length === 0
      ? `"${entryName(entry)}" has no key, so its rows cannot be picked by one.`
      : `The key of "${entryName(entry)}" is (${columns.join(', ')}), but ${countOf(values.length, 'value')} came.`;
  throw new IndexloomError('invalid_usage', message, {
    remedy: columns.length > 0 ? 'Give one value for each column.' : undefined,
  });
}
