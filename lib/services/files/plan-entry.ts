import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import { resolveConnection } from '@/lib/model/connections/resolve';
import type { Destination } from '@/lib/model/definition/destination';
import { sharingIndex, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import type { ExistingIndex, IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { indexName, type Naming } from '@/lib/model/engines/index-targets';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import { under } from '@/lib/model/problem';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { planIndex } from '@/lib/sync/plan';
import { engineConnection, namingOf, type Connections } from './connections';

export async function bindOrThrow(source: Database, pipeline: Pipeline, entry: IndexEntry): Promise<BoundEntry> {
  const bound = await bindEntry(source, entry);
  assertNoErrors(under(['indexes', pipeline.indexes.indexOf(entry)], bound.problems));
  return bound;
}

/** A preview is worth having with the engine off, so it does not wait long for one. */
const PREVIEW_LIMITS = { requestTimeoutMs: 2000, maxRetries: 0 };

interface EntryPlanning {
  destination: Destination;
  naming: Naming;
  /** What the database made of the entries that it was asked about. */
  bound: Map<IndexEntry, MappedEntry>;
  inspect(name: string): Promise<ExistingIndex | undefined>;
}

/** Plans the index that `entry` fills. */
export async function planEntry(
  pipeline: Pipeline,
  entry: IndexEntry,
  { destination, naming, bound, inspect }: EntryPlanning,
): Promise<IndexPlan> {
  const mapped = (written: IndexEntry): MappedEntry => bound.get(written) ?? written;
  const target = { name: indexName(entry, naming), destination, entries: sharingIndex(pipeline, entry).map(mapped) };
  const { plan } = await planIndex(engineOf(naming.type), target, inspect);
  assertNoErrors(planProblems(plan, pipeline.indexes.map(mapped), pipeline.destinations.indexOf(destination)));
  return plan;
}

export interface PlannedEncoding {
  encoding: Encoding;
  /** Set when the engine could not be asked, so that a run may encode otherwise. */
  caveat?: string;
}

/** How a run would encode the entry for the destination; without one, for `stdout`. */
export async function encodingOf(
  source: Database,
  pipeline: Pipeline,
  connections: Connections,
  { entry, destination }: { entry: IndexEntry; destination?: Destination },
  own: BoundEntry,
): Promise<PlannedEncoding> {
  if (!destination)
    return { encoding: own.entry.key.length ? PLAIN_ENCODING : { ...PLAIN_ENCODING, id: { from: 'none' } } };
  const bound = new Map<IndexEntry, MappedEntry>();
  const sharing = sharingIndex(pipeline, entry);
  for (const each of sharing) bound.set(each, (each === entry ? own : await bindOrThrow(source, pipeline, each)).entry);

  const connection = engineConnection(destination, connections);
  let caveat: string | undefined;
  async function inspect(): Promise<ExistingIndex | undefined> {
    if (!engineOf(connection.type).adoptsIds) return undefined;
    let writer: Writer | undefined;
    try {
      const name = indexName(entry, namingOf(pipeline, destination!, connections));
      writer = openWriter(resolveConnection(destination!.connection, connection, process.env), PREVIEW_LIMITS);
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
  return { encoding: plan.encodings[sharing.indexOf(entry)]!, caveat };
}
