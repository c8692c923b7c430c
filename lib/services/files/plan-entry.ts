import type { Destination } from '@/lib/model/definition/destination';
import { sharingIndex, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import type { IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { indexName, type Naming } from '@/lib/model/engines/index-targets';
import { assertNoErrors } from '@/lib/model/errors';
import { under } from '@/lib/model/problem';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import type { Database } from '@/lib/sources/postgres/connection/database';

export async function bindOrThrow(source: Database, pipeline: Pipeline, entry: IndexEntry): Promise<BoundEntry> {
  const bound = await bindEntry(source, entry);
  assertNoErrors(under(['indexes', pipeline.indexes.indexOf(entry)], bound.problems));
  return bound;
}

/** Plans the index that `entry` fills. `bound` gives what the database made of the entries that it was asked about. */
export function planEntry(
  pipeline: Pipeline,
  entry: IndexEntry,
  { destination, naming, bound }: { destination: Destination; naming: Naming; bound: Map<IndexEntry, MappedEntry> },
): IndexPlan {
  const mapped = (written: IndexEntry): MappedEntry => bound.get(written) ?? written;
  const entries = sharingIndex(pipeline, entry).map(mapped);
  const plan = engineOf(naming.type).plan({ name: indexName(entry, naming), destination, entries });
  assertNoErrors(planProblems(plan, pipeline.indexes.map(mapped), pipeline.destinations.indexOf(destination)));
  return plan;
}
