import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import { chunk } from 'es-toolkit';
import type { EnqueuedTask, Task } from 'meilisearch';
import { ID_LIMITS } from '@/lib/model/engines/meilisearch/primary-key';
import { BatchRefused, indexMissing, refusedWith, rejectionOf } from '../failures';
import { escaped, ndjson } from '../request';
import { withRetries } from '../with-retries';
import type { Operation, Writer, WriteResult, WriteTarget } from '../writer';
import { ENGINE, findIndex, requireIndex, type MeilisearchApi } from './api';
import { drop } from './indexes';
import { rejectLargeIntegers } from './large-integers';
import { withKnownVectors } from './vectors';

const LEGAL_ID = new RegExp(ID_LIMITS.legal);

/** The errors with which one bad document fails its whole task. */
const DOCUMENT_FAULT =
  /^(invalid_document_(id|fields|geo_field|geojson_field)|missing_document_id|malformed_payload|invalid_vector|too_many_vectors|document_fields_limit_reached|max_fields_limit_exceeded)/;

/** The embedding service is at fault, by Meilisearch's own words, and no document. */
const EMBEDDER_DOWN = /could not (reach|authenticate)|too many requests|rate.?limit|internal error|timed? ?out/i;
const EMBEDDING_RETRIES = 2;
const DOCUMENTS_IN_A_PIECE = 50;
const embeddingFailures = new WeakMap<Operation, number>();

export async function write(
  api: MeilisearchApi,
  ...[target, operations, signal, onRetry]: Parameters<Writer['write']>
): Promise<WriteResult> {
  const { name, plan } = target;
  const isLegal = ({ id }: Operation): boolean => id.length <= ID_LIMITS.maxBytes && LEGAL_ID.test(id);
  const reason = `An id in Meilisearch is at most ${ID_LIMITS.maxBytes} of the characters A-Z, a-z, 0-9, _ and -.`;
  const rejected = operations
    .filter((operation) => operation.body && !isLegal(operation))
    .map((operation) => rejectionOf(operation, { code: 'invalid_id', reason, field: String(plan.mapping.primaryKey) }));
  const legal = operations.filter(isLegal);
  rejected.push(...(await rejectLargeIntegers(api, target, legal)));
  const refused = new Set(rejected.map(({ id }) => id));
  const upserts = legal.filter(({ id, body }) => body && !refused.has(id));
  const deleted = legal.filter(({ body }) => !body).map(({ id }) => id);

  // Adding documents creates a missing index, with none of its settings.
  await requireIndex(api, name);
  const enqueued: EnqueuedTask[] = [];
  const deletePath = escaped`/indexes/${name}/documents/delete-batch`;
  if (deleted.length > 0) enqueued.push(await api.tasks.enqueue('POST', deletePath, { json: deleted }));
  for await (const bodies of upserts.length > 0 ? withKnownVectors(api, target, upserts, signal) : [])
    enqueued.push(await addDocuments(api, target, bodies, signal));
  if (plan.destination.waitForTasks === false) return { rejected, retry: [] };

  const tasks = await Promise.all(enqueued.map((task) => api.tasks.finished(task, signal, onRetry)));
  const last = tasks.at(-1);
  if (last) await withRetries(() => assertSameIndex(api, name, last), { maxRetries: api.maxRetries, signal, onRetry });
  const failed = tasks.find(({ status }) => status !== 'succeeded');
  if (!failed) {
    const absent = deleted.length - (tasks[0]?.details?.deletedDocuments ?? deleted.length);
    return { rejected, retry: [], ...(absent > 0 && { absent }) };
  }
  if (failed.error?.code === 'vector_embedding_error') {
    // A batch of tasks fails as one, so its deletes may not have happened either.
    const sent = legal.filter(({ id }) => !refused.has(id));
    return { rejected, ...afterEmbeddingFailure(api, sent, failed.error) };
  }
  if (!failed.error || !DOCUMENT_FAULT.test(failed.error.code)) throw api.tasks.errorOf(failed);
  if (operations.length === 1 && (await sharedItsFailure(api, failed))) {
    return { rejected, retry: operations, retryReason: failed.error.message };
  }
  throw new BatchRefused(failed.error.code, failed.error.message);
}

/** The service may be down, or one document may be too much for it. So the batch is tried again first, and then split. */
function afterEmbeddingFailure(
  { maxRetries }: MeilisearchApi,
  sent: Operation[],
  { code, message }: NonNullable<Task['error']>,
): Pick<WriteResult, 'retry' | 'retryReason'> {
  const failuresOf = (operation: Operation): number => embeddingFailures.get(operation) ?? 0;
  const isFresh = sent.some((operation) => failuresOf(operation) < Math.min(EMBEDDING_RETRIES, maxRetries));
  if (!isFresh && !(sent.length === 1 && EMBEDDER_DOWN.test(message))) throw new BatchRefused(code, message);
  for (const operation of sent) embeddingFailures.set(operation, failuresOf(operation) + 1);
  return { retry: sent, retryReason: message };
}

async function addDocuments(
  { tasks }: MeilisearchApi,
  { name, plan }: WriteTarget,
  bodies: Uint8Array[],
  signal: AbortSignal,
): Promise<EnqueuedTask> {
  const compress = plan.destination.gzip ?? true;
  try {
    return await tasks.enqueue('POST', escaped`/indexes/${name}/documents`, {
      query: { primaryKey: String(plan.mapping.primaryKey) },
      headers: { 'content-type': 'application/x-ndjson', ...(compress && { 'content-encoding': 'gzip' }) },
      body: compress ? await gzipped(bodies) : ndjson(bodies),
      signal,
    });
  } catch (error) {
    if (refusedWith(error, 400) && DOCUMENT_FAULT.test(error.words.code ?? '')) {
      throw new BatchRefused(String(error.words.code), error.words.message);
    }
    throw error;
  }
}

/** In pieces, since a whole copy of each batch would stay in memory until the next full collection. */
function gzipped(bodies: Uint8Array[]): Promise<Buffer<ArrayBuffer>> {
  const pieces = Readable.from(chunk(bodies, DOCUMENTS_IN_A_PIECE)).map(ndjson);
  return buffer(pieces.pipe(createGzip({ level: 1 })));
}

/** Throws if the index was deleted after the task was sent, even if another now has its name. */
async function assertSameIndex(api: MeilisearchApi, name: string, task: Task): Promise<void> {
  const createdAt = Date.parse((await findIndex(api, name))?.createdAt ?? '');
  if (createdAt < Date.parse(task.enqueuedAt)) return;
  // The task created this index, with no settings. Other writers would take it for the real one, so it goes.
  if (createdAt >= Date.parse(task.startedAt ?? '') && createdAt <= Date.parse(task.finishedAt ?? '')) {
    await drop(api, name);
  }
  throw indexMissing(ENGINE, name);
}

/** Meilisearch merges queued tasks, and some faults fail them all, so this one's document may be innocent. */
async function sharedItsFailure({ tasks }: MeilisearchApi, task: Task): Promise<boolean> {
  const { results } = await tasks.list({ indexUids: String(task.indexUid), statuses: 'failed', limit: 100 });
  return results.some(
    (other) =>
      other.uid !== task.uid && other.startedAt === task.startedAt && other.error?.message === task.error?.message,
  );
}
