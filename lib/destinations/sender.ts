import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { Rejection } from '@/lib/model/documents/document';
import { batchOptions } from '@/lib/model/engines/batch-options';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import { BatchRefused, EngineUnavailable, rejectionOf, TOO_LARGE } from './failures';
import { Pace } from './pace';
import { awaitRetry, outcomeOf } from './with-retries';
import type { Operation, Retry, Writer, WriteResult, WriteTarget } from './writer';

/** Finding a bad document costs requests. When this many in a row are bad, the fault is the mapping's. */
const MAX_REFUSED_IN_A_ROW = 100;

export interface SenderOptions {
  writer: Pick<Writer, 'type' | 'address' | 'write'>;
  target: WriteTarget;
  signal: AbortSignal;
  onRetry?: (retry: Retry) => void;
  /** Runs before each attempt, and stops the send by throwing. */
  beforeSend?: () => void | Promise<void>;
}

export interface Sent {
  rejected: Rejection[];
  /** Some attempt had an unknown outcome, so it may still land, after later writes. */
  uncertain: boolean;
  /** Deletes of documents that were not there. */
  absent: number;
  engineMs: number;
}

export interface Sender {
  /**
   * Resolves once each operation is confirmed or rejected. It throws only when none of its requests is open any
   * more; any of them may have landed.
   */
  send(operations: Operation[]): Promise<Sent>;
}

interface Sending extends Omit<Sent, 'engineMs'> {
  failure?: { error: unknown };
}

/** One for each index in a process: its callers share the limit on requests, and what it learns of the server. */
export function createSender({ writer, target, signal, onRetry, beforeSend }: SenderOptions): Sender {
  const options = batchOptions(writer.type, target.plan.destination);
  const retries = { maxRetries: options.maxRetries, signal, onRetry };
  const pace = new Pace(options);
  const limit = pLimit(pace.concurrency);
  setMaxListeners(0, signal);

  function adjust(succeeded: boolean): void {
    if (succeeded) pace.speedUp();
    else pace.slowDown();
    limit.concurrency = pace.concurrency;
  }

  /** Keeps its place in the limit while it waits, so that a struggling engine is not sent other batches meanwhile. */
  async function deliver(operations: Operation[], sending: Sending): Promise<void> {
    const groups = [operations];
    // Failed requests and put-off documents each get `maxRetries`. Both counts restart when a document gets through.
    let failures = { requests: 0, items: 0 };
    let refusedInARow = 0;
    for (let group = groups.pop(); group && !sending.failure; group = groups.pop()) {
      const batch = pace.cut(group);
      if (batch.length < group.length) groups.push(group.slice(batch.length));
      signal.throwIfAborted();
      await beforeSend?.();
      let result: WriteResult;
      try {
        result = await writer.write(target, batch, signal, onRetry);
      } catch (error) {
        if (error instanceof BatchRefused) {
          if (error.code !== TOO_LARGE && batch.length === 1 && ++refusedInARow === MAX_REFUSED_IN_A_ROW)
            throw allRefused(error);
          groups.push(...narrow(batch, error, sending));
          continue;
        }
        sending.uncertain ||= outcomeOf(error).uncertain ?? false;
        if (error instanceof PassingError) adjust(false);
        await awaitRetry(error, ++failures.requests, retries);
        groups.push(batch);
        continue;
      }
      for (const rejection of result.rejected) sending.rejected.push(rejection);
      sending.absent += result.absent ?? 0;
      if (result.retry.length < batch.length) [failures, refusedInARow] = [{ requests: 0, items: 0 }, 0];
      adjust(result.retry.length === 0);
      if (result.retry.length > 0) {
        await awaitRetry(putOff(writer.address, result), ++failures.items, retries);
        groups.push(result.retry);
      }
    }
  }

  /** Splits a refused batch into groups for the stack in `deliver`. A document that is refused alone is rejected. */
  function narrow(batch: Operation[], { code, message }: BatchRefused, sending: Sending): Operation[][] {
    if (batch.length === 1) {
      sending.rejected.push(...batch.map((operation) => rejectionOf(operation, { code, reason: message })));
      return [];
    }
    if (code === TOO_LARGE) {
      pace.stayBelow(batch);
      return [batch];
    }
    const middle = Math.ceil(batch.length / 2);
    return [batch.slice(middle), batch.slice(0, middle)];
  }

  return {
    async send(all) {
      const startedAt = performance.now();
      const operations = lastForEachId(all);
      const sending: Sending = { rejected: [], uncertain: false, absent: 0 };
      const deliveries: Promise<unknown>[] = [];
      for (let start = 0; start < operations.length;) {
        const batch = pace.cut(operations, start);
        start += batch.length;
        deliveries.push(
          limit(() => deliver(batch, sending).catch((error: unknown) => (sending.failure ??= { error }))),
        );
      }
      await Promise.all(deliveries);
      if (sending.failure) throw sending.failure.error;
      return {
        rejected: sending.rejected,
        uncertain: sending.uncertain,
        absent: sending.absent,
        engineMs: performance.now() - startedAt,
      };
    },
  };
}

/** Keeps the last operation on each id, and every operation that has no id. */
function lastForEachId(operations: Operation[]): Operation[] {
  const last = new Map<string, Operation>();
  for (const operation of operations) last.set(operation.id, operation);
  if (last.size === operations.length) return operations;
  return operations.filter((operation) => operation.id === '' || last.get(operation.id) === operation);
}

function putOff(address: string, { retry, retryReason }: WriteResult): PassingError {
  const message = `The engine at ${address} put off ${retry.length} of the documents (${retryReason ?? 'it is busy'}).`;
  return new EngineUnavailable('engine_busy', message, 'Lower `concurrency`, or give the engine more room.');
}

function allRefused({ message }: BatchRefused): IndexloomError {
  return new IndexloomError(
    'engine_refused',
    `${MAX_REFUSED_IN_A_ROW} documents in a row were refused, the last with: ${message}`,
    {
      remedy: "Correct the mapping or the index's settings, and run again.",
    },
  );
}
