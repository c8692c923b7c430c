import { omit } from 'es-toolkit';
import { entryName, RUN_KEYS, type IndexEntry } from '@/lib/model/definition/pipeline';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { isKeyless, keyFields } from '@/lib/model/engines/key-rule';
import { assertNoErrors, IndexloomError, toReport } from '@/lib/model/errors';
import { under } from '@/lib/model/problem';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import type { Database } from '@/lib/sources/postgres/connection/database';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import { withMirrorsKept } from './mirrored-columns';

/** An entry of an index, bound to the source's catalog, with the encoding that the index wants. */
export interface Part {
  name: string;
  bound: BoundEntry;
  encoding: Encoding;
}

export interface Planned {
  plan: IndexPlan;
  parts: Part[];
}

/** Throws when the mapping does not fit the source, before anything is asked of the engine. */
export async function bindLane(job: Job, lane: Lane): Promise<BoundEntry[]> {
  const entries = await withMirrorsKept(job, lane);
  const bound = await Promise.all(entries.map((entry) => bindEntry(job.source, entry)));
  const position = (entry: IndexEntry): number => job.pipeline.indexes.indexOf(entry);
  assertNoErrors(
    lane.target.entries.flatMap((entry, at) => under(['indexes', position(entry)], bound[at]?.problems ?? [])),
    'mapping_does_not_fit',
  );
  return bound;
}

export function planIndex(lane: Lane, bound: BoundEntry[], existing: ExistingIndex | undefined): Planned {
  // What `allColumns` found is written out, so that a column added later cannot reach this generation.
  const entries = bound.map(({ entry }) => ({ ...omit(entry, ['allColumns', 'exclude']), name: entryName(entry) }));
  const plan = lane.engine.plan(
    { ...lane.target, entries },
    lane.settings.schemaMode === 'recreate' ? undefined : existing,
  );
  assertNoErrors(plan.problems, 'mapping_refused');
  return { plan, parts: partsOf(plan, bound) };
}

/** The parts of a plan that was made earlier, perhaps by another worker. */
export async function bindPlan(source: Database, plan: IndexPlan): Promise<Part[]> {
  const bound = await Promise.all(plan.entries.map((entry) => bindEntry(source, entry)));
  assertNoErrors(
    bound.flatMap((entry) => entry.problems),
    'mapping_does_not_fit',
  );
  return partsOf(plan, bound);
}

/** Just enough of a plan to tell which documents should exist, for when the rest no longer fits the source. */
export async function bindKeys(source: Database, plan: IndexPlan): Promise<Part[]> {
  const entries = plan.entries.map((entry, at) => {
    const { id } = plan.encodings[at]!;
    const needed = [entry.softDelete?.field, id.from === 'field' && id.field];
    return {
      ...omit(entry, RUN_KEYS),
      fields: entry.fields?.filter(({ name }) => needed.includes(name)),
    } as IndexEntry;
  });
  return bindPlan(source, { ...plan, entries }).catch((error: unknown) => {
    if (toReport(error).code !== 'mapping_does_not_fit') throw error;
    return bindPlan(source, { ...plan, entries: entries.map((entry) => omit(entry, ['filters', 'softDelete'])) });
  });
}

function partsOf(plan: IndexPlan, bound: BoundEntry[]): Part[] {
  return bound.map((one, at) => ({ name: entryName(one.entry), bound: one, encoding: plan.encodings[at] as Encoding }));
}

/** Whether a row's document can be found, and deleted, from its key alone. */
export function idFollowsKey({ bound, encoding: { id } }: Part): boolean {
  return id.from === 'key' || (id.from === 'field' && keyFields(bound.entry).some((field) => field.name === id.field));
}

export function assertKeyed({ name, bound }: Part, doing: string): void {
  if (!isKeyless(bound.entry)) return;
  throw new IndexloomError('no_key', `${name} has no key, so ${doing} cannot tell its rows apart.`, {
    remedy: 'Set `key` to columns that identify a row, or use full runs.',
  });
}

/** Following changes means deleting documents of rows that are gone, of which only the key is left. */
export function assertFollowable(part: Part, doing: string): void {
  assertKeyed(part, doing);
  if (idFollowsKey(part) || part.encoding.id.from !== 'field') return;
  const message = `The documents of ${part.name} are identified by the field ${part.encoding.id.field}, which is not its key, so ${doing} could not delete them.`;
  throw new IndexloomError('id_is_not_key', message, { remedy: "Set the entry's `key` to the column of that field." });
}
