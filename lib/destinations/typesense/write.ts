import { IndexloomError } from '@/lib/model/errors';
import { EngineUnavailable, onIndex, rejectionOf } from '../failures';
import { ndjson } from '../ndjson';
import type { Operation, WriteResult } from '../writer';
import { documentsPath, withQuery, type TypesenseApi } from './api';
import { ENGINE, WHY_422 } from './hosts';
import { idFilters } from './id-filters';

interface LineResult {
  success: boolean;
  code?: number;
  error?: string;
}

export async function write(
  api: TypesenseApi,
  name: string,
  operations: Operation[],
  signal: AbortSignal,
): Promise<WriteResult> {
  const upserts = operations.filter(({ body }) => body);
  const ids = operations.filter(({ body, id }) => !body && id !== '').map(({ id }) => id);
  const absent = ids.length - (await deleteDocuments(api, name, ids, signal));
  const result = upserts.length > 0 ? await importDocuments(api, name, upserts, signal) : { rejected: [], retry: [] };
  return { ...result, ...(absent > 0 && { absent }) };
}

/** Answers with how many were there. */
async function deleteDocuments(
  { hosts }: TypesenseApi,
  name: string,
  ids: string[],
  signal: AbortSignal,
): Promise<number> {
  const remove = <Reply>(path: string): Promise<Reply> =>
    onIndex(ENGINE, name, hosts.json<Reply>({ method: 'DELETE', path, signal }));
  const { filters, byPath } = idFilters(ids);
  let deleted = 0;
  for (const filter of filters) {
    deleted += (await remove<{ num_deleted: number }>(withQuery(documentsPath(name), { filter_by: filter })))
      .num_deleted;
  }
  for (const id of byPath) {
    // The reply is the document or, where there was none, only the id.
    const found = await remove<object>(withQuery(documentsPath(name, id), { ignore_not_found: true }));
    if (Object.keys(found).length > 1) deleted++;
  }
  return deleted;
}

/** Never compressed: Typesense cuts a body short at ten times its compressed size, and still answers 200. */
async function importDocuments(
  { hosts }: TypesenseApi,
  name: string,
  upserts: Operation[],
  signal: AbortSignal,
): Promise<WriteResult> {
  const text = await onIndex(
    ENGINE,
    name,
    hosts.text({
      method: 'POST',
      // With an `auto` field in the schema, the default is to convert values without a word.
      path: withQuery(documentsPath(name, 'import'), { action: 'upsert', dirty_values: 'reject' }),
      headers: { 'content-type': 'text/plain' },
      body: [ndjson(upserts.flatMap(({ body }) => body ?? []))],
      signal,
    }),
  );
  const lines = text.split('\n').filter(Boolean);
  if (lines.length !== upserts.length || !lines.every((line) => line.startsWith('{') && line.endsWith('}'))) {
    const message = `${hosts.current.label} answered for ${lines.length} of ${upserts.length} documents.`;
    throw new EngineUnavailable('engine_unavailable', message, 'Check what stands in front of it.', {
      uncertain: true,
    });
  }
  const result: WriteResult = { rejected: [], retry: [] };
  // By position: the id on a result line can be that of the line before.
  for (const [position, operation] of upserts.entries()) {
    const { success, code = 400, error: reason = '' } = JSON.parse(String(lines[position])) as LineResult;
    if (success) continue;
    if (code === 422) {
      throw new IndexloomError('engine_refused', `${hosts.current.label} refused the documents (422: ${reason}).`, {
        remedy: WHY_422,
      });
    }
    if (code === 429 || code >= 500) {
      result.retry.push(operation);
      result.retryReason = `${code}: ${reason}`;
    } else {
      result.rejected.push(
        rejectionOf(operation, { code: 'invalid_document', reason, field: /^Field `(.+?)`/.exec(reason)?.[1] }),
      );
    }
  }
  return result;
}
