import { isEqual, omit } from 'es-toolkit';
import { entryName, RUN_KEYS, type IndexEntry } from '@/lib/model/definition/pipeline';
import { asWritten } from '@/lib/model/definition/variants';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { isKeyless, keyFields } from '@/lib/model/engines/key-rule';
import { assertNoErrors, IndexloomError, toReport } from '@/lib/model/errors';
import type { CursorValues, Feed, Source } from '@/lib/sources/feed';
import { planIndex, type Planned } from '../plan';
import { inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import { withMirrorsKept } from './mirrored-columns';

/** One entry of an index: where its documents come from, and how the index wants them encoded. */
export interface Part {
  name: string;
  feed: Feed;
  encoding: Encoding;
}

/** Throws when the mapping does not fit the source. */
export async function bindLane(job: Job, lane: Lane, source: Pick<Source, 'bind'> = job.source): Promise<Feed[]> {
  const feeds = await Promise.all((await withMirrorsKept(job, lane)).map((entry) => source.bind(entry)));
  assertNoErrors(
    feeds.flatMap(({ entry, problems }) => asWritten(job.pipeline, entry, problems)),
    'mapping_does_not_fit',
  );
  return feeds;
}

/** Plans the lane from the run's version. The source is asked first, so a mapping's fault shows with the engine off. */
export async function planLane(job: Job, lane: Lane): Promise<Planned & { parts: Part[] }> {
  const feeds = await bindLane(job, lane);
  const target = { ...lane.target, entries: feeds.map(({ entry }) => entry) };
  const { plan, existing } = await planIndex(lane.engine, target, () => inspectIndex(job, lane));
  assertNoErrors(
    planProblems(plan, job.pipeline, job.pipeline.destinations.indexOf(target.destination)),
    'mapping_refused',
  );
  return { plan, existing, parts: partsOf(plan, feeds) };
}

/** The parts of a plan that was made earlier, perhaps by another worker. */
export async function bindPlan(source: Source, plan: IndexPlan): Promise<Part[]> {
  const feeds = await Promise.all(plan.entries.map((entry) => source.bind(entry)));
  assertNoErrors(
    feeds.flatMap(({ problems }) => problems),
    'mapping_does_not_fit',
  );
  return partsOf(plan, feeds);
}

/** Just enough of a plan to tell which documents should exist, for when the rest no longer fits the source. */
export async function bindKeys(source: Source, plan: IndexPlan): Promise<Part[]> {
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

function partsOf(plan: IndexPlan, feeds: Feed[]): Part[] {
  return feeds.map((feed, at) => ({ name: entryName(feed.entry), feed, encoding: plan.encodings[at]! }));
}

export function feedsOf(parts: Part[]): Feed[] {
  return parts.map(({ feed }) => feed);
}

/** Read before the rows are, so that a row which changes meanwhile is seen again by the next run. */
export async function readCursors(parts: Part[]): Promise<CursorValues> {
  const values: CursorValues = {};
  for (const { feed } of parts) Object.assign(values, await feed.cursors.read(), await (await feed.clocks()).read());
  return values;
}

/** Whether a row's document can be found, and deleted, from its key alone. */
export function idFollowsKey({ feed, encoding: { id } }: Part): boolean {
  return id.from === 'key' || (id.from === 'field' && keyFields(feed.entry).some((field) => field.name === id.field));
}

export function assertKeyed({ name, feed }: Part, doing: string): void {
  if (!isKeyless(feed.entry)) return;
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

/** Whether two plans give the same documents. A mapping that has not changed may not, once the source's columns or a variable have. */
export function plansAgree(one: IndexPlan, other: IndexPlan): boolean {
  const essence = ({ entries, encodings }: IndexPlan): unknown =>
    JSON.parse(JSON.stringify([entries.map(({ key, fields, filters }) => [key, fields, filters]), encodings]));
  return isEqual(essence(one), essence(other));
}
