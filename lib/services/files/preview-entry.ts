import { chunk } from 'es-toolkit';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { keyParts, toKey, type BuiltDocument, type Key, type Rejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { IndexloomError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { assertKeyIsUnique } from '@/lib/sources/postgres/build/assert-key-is-unique';
import { buildDocuments } from '@/lib/sources/postgres/build/build-documents';
import { buildFirst } from '@/lib/sources/postgres/build/build-first';
import { cutRanges } from '@/lib/sources/postgres/build/cut-ranges';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import { previewDocuments } from '@/lib/sources/postgres/check/preview-documents';
import type { Database } from '@/lib/sources/postgres/connection/database';
import type { Connections } from './connections';
import { bindOrThrow, encodingOf } from './plan-entry';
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
    const bound = await bindOrThrow(source, pipeline, request.entry);
    const { encoding, caveat } = await encodingOf(source, pipeline, connections, request, bound);
    if (caveat) reader.warn(caveat);
    const keys = request.keyValues && keysOf(bound, request.keyValues).slice(0, request.limit);
    const unseen = new Set(keys);
    for await (const batch of batchesOf(source, bound, encoding, keys, request.limit)) {
      for (const { key } of batch) unseen.delete(key);
      if (!(await reader.documents(batch))) return;
    }
    for (const key of unseen) {
      const [found] = (await previewDocuments(source, bound, encoding, { key })).documents;
      // A key may be spelt otherwise than Postgres prints it, as 07 is; its document has then been handed over.
      if (!found || found.excluded)
        reader.warn(
          `Key ${keyParts(key).join(', ')} has no document. ${found?.excluded?.message ?? 'No row has this key.'}`,
        );
    }
  });
}

async function* batchesOf(
  source: Database,
  bound: BoundEntry,
  encoding: Encoding,
  keys: Key[] | undefined,
  limit: number | undefined,
): AsyncGenerator<(BuiltDocument | Rejection)[]> {
  if (keys) return yield* buildDocuments(source, bound, encoding, { keys });
  if (limit) return yield* buildFirst(source, bound, encoding, limit);
  await assertKeyIsUnique(source, bound, [encoding]);
  for (const range of (await cutRanges(source, bound, encoding)).ranges)
    yield* buildDocuments(source, bound, encoding, range);
}

function keysOf({ entry }: BoundEntry, values: string[]): Key[] {
  const columns = entry.key ?? [];
  if (columns.length > 0 && values.length % columns.length === 0) return chunk(values, columns.length).map(toKey);
  const message =
    columns.length === 0
      ? `"${entryName(entry)}" has no key, so its rows cannot be picked by one.`
      : `The key of "${entryName(entry)}" is (${columns.join(', ')}), but ${countOf(values.length, 'value')} came.`;
  throw new IndexloomError('invalid_usage', message, {
    remedy: columns.length > 0 ? 'Give one value for each column.' : undefined,
  });
}
