import { chunk, uniqBy } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { withoutRouting } from '@/lib/model/definition/routing';
import { asWritten, enabledEntries, sharingIndex } from '@/lib/model/definition/variants';
import { keyParts, toKey, type BuiltDocument, type Key, type Rejection } from '@/lib/model/documents/document';
import { documentTypes, typeNameOf } from '@/lib/model/documents/document-type';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import type { ExistingIndex, IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { entryFor, indexName, type Naming } from '@/lib/model/engines/index-targets';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { hideSecrets } from '@/lib/model/engines/option-secrets';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import type { Feed, Source } from '@/lib/sources/feed';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { planIndex } from '@/lib/sync/plan';
import { engineConnection, namingOf, resolveEngine, type Connections } from './connections';
import { usingSourceOf } from './using-source';

async function bindOrThrow(source: Source, pipeline: Pipeline, entry: IndexEntry): Promise<Feed> {
  const feed = await source.bind(entry);
  assertNoErrors(asWritten(pipeline, entry, feed.problems));
  return feed;
}

/** A preview is worth having with the engine off, so it does not wait long for one. */
const PREVIEW_LIMITS = { requestTimeoutMs: 2000, maxRetries: 0 };

interface EntryPlanning {
  destination: Destination;
  naming: Naming;
  /** What the source made of the entries that it was asked about, by name. */
  bound: Map<string, MappedEntry>;
  inspect(name: string): Promise<ExistingIndex | undefined>;
}

/** Plans the index that `entry` fills. */
async function planEntry(
  pipeline: Pipeline,
  entry: IndexEntry,
  { destination, naming, bound, inspect }: EntryPlanning,
): Promise<IndexPlan> {
  const engine = engineOf(naming.type);
  const entries = sharingIndex(pipeline, entry, process.env).map((each) =>
    entryFor(engine, bound.get(entryName(each)) ?? each),
  );
  const { plan } = await planIndex(engine, { name: indexName(entry, naming), destination, entries }, inspect);
  assertNoErrors(planProblems(plan, pipeline, pipeline.destinations.indexOf(destination)));
  return plan;
}

export interface PlannedFeed {
  feed: Feed;
  encoding: Encoding;
  /** Set when the engine could not be asked, so that a run may encode otherwise. */
  caveat?: string;
}

/** The entry's documents as the destination would store them; without one, as for `stdout`. */
export async function planFeed(
  source: Source,
  pipeline: Pipeline,
  connections: Connections,
  { entry, destination }: { entry: IndexEntry; destination?: Destination },
): Promise<PlannedFeed> {
  const feed = await bindOrThrow(source, pipeline, withoutRouting(entry));
  if (!destination)
    return { feed, encoding: isKeyless(feed.entry) ? { ...PLAIN_ENCODING, id: { from: 'none' } } : PLAIN_ENCODING };

  const bound = new Map<string, MappedEntry>();
  const sharing = sharingIndex(pipeline, entry, process.env);
  for (const each of sharing)
    bound.set(entryName(each), (each === entry ? feed : await bindOrThrow(source, pipeline, each)).entry);
  const connection = engineConnection(destination, connections);
  let caveat: string | undefined;
  async function inspect(): Promise<ExistingIndex | undefined> {
    if (!engineOf(connection.type).adoptsIds) return undefined;
    let writer: Writer | undefined;
    try {
      const name = indexName(entry, namingOf(pipeline, destination!, connections));
      writer = openWriter(resolveEngine(destination!, connections), PREVIEW_LIMITS);
      return await writer.inspect(name);
    } catch (error) {
      if (!(error instanceof IndexloomError)) throw error;
      caveat = `Shown as for a new index. An existing one would keep its own primary key, but the engine could not be asked: ${error.message}`;
    } finally {
      await writer?.close();
    }
  }
  // An encoding does not depend on the index's name, so a prefix whose variable is unset does no harm.
  const naming = { type: connection.type, prefix: pipeline.source };
  const plan = await planEntry(pipeline, entry, { destination, naming, bound, inspect });
  return { feed, encoding: plan.encodings[sharing.indexOf(entry)]!, caveat };
}

/** The entries of this one's index whose fields only the catalog knows. */
export function mirroredEntries(pipeline: Pipeline, entry: IndexEntry): IndexEntry[] {
  return sharingIndex(pipeline, entry, process.env).filter(({ allColumns }) => allColumns);
}

/** Reads no server, but for the source where an entry has `allColumns`. The mapping is for showing, and holds no secret. */
export async function deriveMapping(
  pipeline: Pipeline,
  connections: Connections,
  { entry, destination }: { entry: IndexEntry; destination: Destination },
): Promise<IndexPlan> {
  const bound = new Map<string, MappedEntry>();
  const mirrored = mirroredEntries(pipeline, entry);
  if (mirrored.length > 0) {
    await usingSourceOf(pipeline, connections, 'mapping', async (source) => {
      for (const each of mirrored) bound.set(entryName(each), (await bindOrThrow(source, pipeline, each)).entry);
    });
  }
  const { indexPrefix, ...withoutPrefix } = destination;
  const isUnset = typeof indexPrefix === 'object' && process.env[indexPrefix.env] === undefined;
  const naming = namingOf(pipeline, isUnset ? withoutPrefix : destination, connections);
  const planned = await planEntry(pipeline, entry, { destination, naming, bound, inspect: async () => undefined });
  const plan = { ...planned, mapping: hideSecrets(planned.mapping) };
  if (!isUnset || entry.index) return plan;
  return { ...plan, notes: [...plan.notes, `${indexPrefix.env} is not set, so the index's name lacks its prefix.`] };
}

/** One type for each entry. Names that would be the same are numbered. */
export async function deriveTypes(
  pipeline: Pipeline,
  connections: Connections,
  destination: Destination,
): Promise<string> {
  const taken = new Set<string>();
  function nameOf(entry: IndexEntry): string {
    let name = typeNameOf(entry);
    for (let nth = 2; taken.has(name); nth += 1) name = `${typeNameOf(entry)}${nth}`;
    taken.add(name);
    return name;
  }
  const types: string[] = [];
  for (const entry of uniqBy(enabledEntries(pipeline, process.env), (one) => one.index ?? one))
    types.push(documentTypes(await deriveMapping(pipeline, connections, { entry, destination }), nameOf));
  return types.join('\n');
}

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
