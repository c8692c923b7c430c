import { isRejection, type BuiltDocument, type Rejection } from '@/lib/model/documents/document';
import { buildDocuments, type Selection } from '@/lib/sources/postgres/build/build-documents';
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
}

/** Builds the selected documents in groups of bounded size. A slow source closes a group after `flushMs`. */
export async function* readGroups(
  job: Job,
  part: Part,
  selection: Selection,
  flushMs = Infinity,
): AsyncIterable<Group> {
  await job.throttle.ready(job.brake.stopping);
  const open = (): Group => ({ documents: [], rejected: [], bytes: 0, sourceMs: 0 });
  let [group, since] = [open(), performance.now()];
  const size = (): number => group.documents.length + group.rejected.length;
  const close = (): Group => {
    job.throttle.spend(size());
    return { ...group, sourceMs: performance.now() - since };
  };
  for await (const some of buildDocuments(job.source, part.bound, part.encoding, selection, job.brake.aborted)) {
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
  if (size() > 0) yield close();
}
