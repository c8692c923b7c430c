import { errorPolicy } from '@/lib/model/definition/pipeline';
import { writtenAt } from '@/lib/model/definition/variants';
import { keyParts, type Key, type Rejection } from '@/lib/model/documents/document';
import { IndexloomError } from '@/lib/model/errors';
import type { Generation } from '@/lib/store/generations/generations';
import { clearRejectionsOfGeneration, recordRejections, type RejectionScope } from '@/lib/store/generations/rejections';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import type { Fenced } from '@/lib/store/store';
import type { Part } from '../generation/bind';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import { isShared, type Channel } from './channel';

export function rejectionScope({ pipelineId, destination }: Lane, part: Part): RejectionScope {
  return { pipelineId, destination, entry: part.name };
}

export function saveRejections(
  db: Fenced,
  { lane, generation, target }: Channel,
  part: Part,
  rejected: Rejection[],
): Promise<void> {
  const emptied = generation.state !== 'current' && startsEmpty(lane, generation);
  const origin = {
    runId: lane.runId,
    generationId: generation.id,
    earlierVersionStays: lane.engine.stores && !target.staging && !emptied,
  };
  return recordRejections(db, { ...rejectionScope(lane, part), ...origin }, rejected);
}

/** Whether a load begins with nothing in its physical index. */
export function startsEmpty(lane: Lane, generation: Generation): boolean {
  return !generation.sweep && !isShared(lane);
}

function stopsAtRejection({ pipeline }: Job, part: Part): boolean {
  const entry = pipeline.indexes[writtenAt(pipeline, part.name)] ?? part.feed.entry;
  return errorPolicy(pipeline, entry) === 'stop';
}

/** For a load that is resumed. A row that is still bad is rejected again, but a deleted one would stay listed. */
export function forgetWhatStopped(job: Job, { generation, parts }: Channel): Promise<void> {
  const entries = parts.filter((part) => stopsAtRejection(job, part)).map(({ name }) => name);
  return whileHeld(job.db, job.run, (tx) => clearRejectionsOfGeneration(tx, generation.id, entries));
}

/** The error that ends the work, when there is a rejection and the policy is `stop`. */
export function stopError(job: Job, part: Part, [first]: Rejection[]): IndexloomError | undefined {
  if (!first || !stopsAtRejection(job, part)) return undefined;
  const subject = first.key ? `The document with the key ${keyParts(first.key).join(', ')}` : 'A document';
  return new IndexloomError('document_rejected', `${subject} of ${part.name} was rejected: ${first.reason}`, {
    remedy: 'Correct the row or the mapping, or set onError to skip, which lists such documents and carries on.',
  });
}

/** Lists rows whose key holds a byte that UTF-8 has no character for. No document can be made of them. */
export async function rejectUnreadable(
  job: Job,
  { id: generationId, destination }: Pick<Generation, 'id' | 'destination'>,
  entry: string,
  keys: Key[],
): Promise<void> {
  if (keys.length === 0) return;
  const scope = { pipelineId: job.run.pipelineId, runId: job.run.id, generationId, destination, entry };
  const reason = 'The key holds a byte that has no character in UTF-8.';
  const rejected = keys.map((key) => ({ key, id: '', code: 'invalid_id', reason }));
  await whileHeld(job.db, job.run, (tx) => recordRejections(tx, { ...scope, earlierVersionStays: false }, rejected));
}
