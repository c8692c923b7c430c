import { isRejection, type BuiltDocument, type Rejection } from '@/lib/model/documents/document';
import type { Ranges, Selection } from '@/lib/sources/feed';
import type { Part } from '../generation/bind';
import type { Job } from '../run/job';

/** Above the usual size of a range, so that its query has ended before the engine is waited for. */
const GROUP_BYTES = 8 * 1024 * 1024;
const GROUP_DOCUMENTS = 20_000;

export interface Group {
  documents: BuiltDocument[];
  rejected: Rejection[];
  bytes: number;
  sourceMs: number;
  /** Exactly one group is the last, so that one may be empty. */
  isLast: boolean;
}

/** Builds the selected documents in groups of bounded size. A slow source closes a group after `flushMs`. */
export async function* readGroups(
  job: Job,
  part: Part,
  selection: Selection,
  flushMs = Infinity,
): AsyncIterable<Group> {
  await job.throttle.ready(job.brake.stopping);
  const open = (): Group => ({ documents: [], rejected: [], bytes: 0, sourceMs: 0, isLast: false });
  let [group, since] = [open(), performance.now()];
  const size = (): number => group.documents.length + group.rejected.length;
  const close = (): Group => {
    job.throttle.spend(size());
    return { ...group, sourceMs: performance.now() - since };
  };
  for await (const some of part.feed.build(part.encoding, selection, job.brake.aborted)) {
    for (const built of some) {
      if (isRejection(built)) group.rejected.push(built);
      else group.documents.push(built);
      group.bytes += isRejection(built) ? (built.document?.length ?? 0) : built.body.length;
    }
    if (group.bytes < GROUP_BYTES && size() < GROUP_DOCUMENTS && performance.now() - since < flushMs) continue;
    yield close();
    await job.throttle.ready(job.brake.stopping);
    [group, since] = [open(), performance.now()];
  }
  yield { ...close(), isLast: true };
}

/** At this rate an ordinary range takes no more than a second. */
const FAST_RATE = 5000;

type Cut = Ranges & { part: Part };

/** Under a rate limit, a range is at most a second's worth, so that the load is even. */
export async function cutParts(job: Job, parts: Part[], exactCount = false): Promise<Cut[]> {
  const rate = job.pipeline.maxDocumentsPerSecond;
  const pageSize = rate && rate < FAST_RATE ? Math.ceil(rate) : undefined;
  const cuts: Cut[] = [];
  for (const part of parts) {
    job.brake.stopping.throwIfAborted();
    cuts.push({ part, ...(await part.feed.ranges(part.encoding, { pageSize, exactCount })) });
  }
  return cuts;
}
