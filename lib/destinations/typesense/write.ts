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
  const { filters, byPath } = idFilters(operations.filter(({ body, id }) => !body && id !== '').map(({ id }) => id));
  const deletions = [
    ...filters.map((filter) => withQuery(documentsPath(name), { filter_by: filter })),
    ...byPath.map((id) => withQuery(documentsPath(name, id), { ignore_not_found: true })),
  ];
  for (const path of deletions) await onIndex(ENGINE, name, api.hosts.text({ method: 'DELETE', path, signal }));
  return upserts.length > 0 ? importDocuments(api, name, upserts, signal) : { rejected: [], retry: [] };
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
