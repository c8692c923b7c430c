import { groupBy, without } from 'es-toolkit';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { objectAt } from '@/lib/model/engines/merge-json';
import { flatSettings } from '@/lib/model/engines/opensearch/settings';
import { EngineUnavailable, indexMissing, onIndex, rejectionOf } from '../failures';
import { textAt } from '../reading';
import { escaped, madeUpId, ndjson } from '../request';
import type { Operation, Writer, WriteResult, WriteTarget } from '../writer';
import { reasonOf, writeAlias, type Cause, type Cluster } from './api';
import { withKeysRenamed } from './odd-keys';
import { findCopies } from './read';
import { isRoutedIndex, takeRouting } from './routing';

/** A single id that is longer than this would fail the whole bulk request. */
const MAX_ID_BYTES = 512;
/** A 400 of these kinds is about the index or the request, and would be the same for every document. */
const NOT_THE_DOCUMENT =
  /^(index_closed_exception|invalid_index_name_exception|illegal_argument_exception: (pipeline with id|no write index))/;

interface BulkReply {
  errors?: boolean;
  items?: Partial<Record<'index' | 'delete', { status: number; error?: Cause }>>[];
}

/** One action of a bulk request. A delete may stand for an upsert, whose copy on another shard it removes. */
interface Action {
  operation: Operation;
  routing?: string;
  body?: Uint8Array;
}

export function bulkWriter(wire: Cluster): Writer['write'] {
  /** Names that turned out to be no alias: indexes that were there before the pipeline. */
  const concrete = new Set<string>();

  async function routed(target: WriteTarget, operations: Operation[], signal: AbortSignal): Promise<Action[]> {
    const ids = operations.filter((operation) => operation.id && !('isNew' in operation)).map(({ id }) => id);
    const found = await findCopies(wire, target, ids, { withSource: false, signal });
    const copies = groupBy(found, (copy) => `/${textAt(copy, '_id')}`);
    return operations.flatMap((operation): Action[] => {
      const routings = copies[`/${operation.id}`]?.map((copy) => textAt(copy, '_routing') || undefined);
      if (!operation.body) return (routings ?? [undefined]).map((routing) => ({ operation, routing }));
      const upsert = { operation, ...takeRouting(operation.body) };
      // The delete goes first, since both values may name the same shard.
      return [...without(routings ?? [], upsert.routing).map((routing) => ({ operation, routing })), upsert];
    });
  }

  async function post(target: WriteTarget, actions: Action[], signal: AbortSignal): Promise<BulkReply> {
    const { ingestPipeline } = target.plan.destination;
    const guarded = target.staging || !concrete.has(target.name);
    if (!guarded) await assertExists(target.name, signal);
    const name = target.staging ? writeAlias(target.name) : target.name;
    const reply = await wire.json<BulkReply>('POST', escaped`/${name}/_bulk`, {
      query: {
        filter_path: 'errors,items.*.status,items.*.error',
        ...(guarded && { require_alias: true }),
        ...(ingestPipeline && { pipeline: ingestPipeline }),
      },
      headers: { 'content-type': 'application/x-ndjson' },
      body: bulkBody(actions),
      signal,
    });
    wire.noteWrite(target.name);
    if (
      !reply.errors ||
      !reply.items?.some((item) => (item.index ?? item.delete)?.error?.type === 'index_not_found_exception')
    )
      return reply;
    if (target.staging || !guarded) throw indexMissing(wire.engine, target.name);
    concrete.add(target.name);
    return post(target, actions, signal);
  }

  async function assertExists(name: string, signal: AbortSignal): Promise<void> {
    await onIndex(wire.engine, name, wire.text('HEAD', escaped`/${name}`, { signal }));
  }

  /** Gives the actions that are worth sending again in another form. */
  function sortOut(
    { plan }: WriteTarget,
    { errors, items }: BulkReply,
    actions: Action[],
    result: WriteResult,
  ): Action[] {
    const again: Action[] = [];
    const absent = items?.filter((item) => item.delete?.status === 404 && !item.delete.error).length;
    if (absent) result.absent = absent;
    if (errors === false) return again;
    if (items?.length !== actions.length) {
      const message = `${wire.label} did not answer for each of ${actions.length} documents.`;
      throw new EngineUnavailable('engine_unavailable', message, 'Check what stands in front of it.', {
        uncertain: true,
      });
    }
    for (const [position, action] of actions.entries()) {
      const { operation } = action;
      const { status = 0, error } = items[position]?.index ?? items[position]?.delete ?? {};
      if (!error || result.retry.at(-1) === operation) continue;
      const [code, reason] = [error.type ?? 'rejected', reasonOf(error)];
      if (status === 401 || status === 403 || NOT_THE_DOCUMENT.test(`${code}: ${reason}`)) {
        throw wire.errorOf({ status, code, message: reason });
      }
      const body = status === 400 && action.body && withKeysRenamed(plan, action.body, reason);
      if (body) again.push({ ...action, body });
      // A failed ingest processor is a 500, though the document is at fault.
      else if (status === 400 || (status === 500 && (isPiped(plan) || code === 'fail_processor_exception'))) {
        result.rejected.push(rejectionOf(operation, { code, reason, field: fieldIn(reason) }));
      } else {
        result.retry.push(operation);
        result.retryReason = `${status} ${code}: ${reason}`;
      }
    }
    return again;
  }

  return async (target, all, signal) => {
    const result: WriteResult = { rejected: [], retry: [] };
    const operations = all.filter((operation) => {
      const fits = Buffer.byteLength(operation.id) <= MAX_ID_BYTES;
      const reason = `${wire.engine} takes no id longer than ${MAX_ID_BYTES} bytes.`;
      if (!fits && operation.body) result.rejected.push(rejectionOf(operation, { code: 'invalid_id', reason }));
      return fits;
    });
    if (operations.length === 0) return result;
    let actions: Action[] = isRoutedIndex(target)
      ? await routed(target, operations, signal)
      : operations.map((operation) => ({ operation, body: operation.body }));
    while (actions.length > 0) actions = sortOut(target, await post(target, actions, signal), actions, result);
    return result;
  };
}

function bulkBody(actions: Action[]): Buffer {
  const lines: (string | Uint8Array)[] = [];
  for (const { operation, routing, body } of actions) {
    const id = JSON.stringify(operation.id || madeUpId(operation));
    const address = `{"_id":${id}${routing === undefined ? '' : `,"routing":${JSON.stringify(routing)}`}}`;
    if (body) lines.push(`{"index":${address}}`, body);
    else lines.push(`{"delete":${address}}`);
  }
  return ndjson(lines);
}

function fieldIn(reason: string): string | undefined {
  return /field \[(.+?)\] of type|term in field="(.+?)"/.exec(reason)?.slice(1).find(Boolean);
}

function isPiped({ destination, mapping }: IndexPlan): boolean {
  const settings = flatSettings(objectAt(mapping, 'settings'));
  return destination.ingestPipeline !== undefined || settings.has('default_pipeline') || settings.has('final_pipeline');
}
