import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { withoutRouting } from '@/lib/model/definition/routing';
import { asWritten, sharingIndex } from '@/lib/model/definition/variants';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import type { ExistingIndex, IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { entryFor, indexName, type Naming } from '@/lib/model/engines/index-targets';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import type { Feed, Source } from '@/lib/sources/feed';
import { planIndex } from '@/lib/sync/plan';
import { engineConnection, namingOf, resolveEngine, type Connections } from './connections';

export async function bindOrThrow(source: Source, pipeline: Pipeline, entry: IndexEntry): Promise<Feed> {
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
export async function planEntry(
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
