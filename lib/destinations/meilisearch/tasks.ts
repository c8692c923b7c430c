import { clamp } from 'es-toolkit';
import type { Task } from 'meilisearch';
import { IndexloomError } from '@/lib/model/errors';
import { EngineUnavailable } from '../failures';
import type { Wire } from '../wire';
import { pause, withRetries } from '../with-retries';
import type { Retry } from '../writer';
import type { Ask } from './api';

const SHORTEST_POLL_MS = 5;
const LONGEST_POLL_MS = 250;
/** The pause between polls, as a share of the time waited, is also the most that polling adds to a wait. */
const POLL_SHARE = 0.05;

interface Waiter {
  since: number;
  finish(task: Task): void;
  fail(error: unknown): void;
  onRetry?: (retry: Retry) => void;
}

/** Waits for tasks to finish, with one poll for all of them. It never sends or cancels anything. */
export class Tasks {
  private readonly waiters = new Map<number, Waiter>();
  private polling = false;
  private lastFinishedAt = 0;

  constructor(
    private readonly ask: Ask,
    private readonly wire: Wire,
    private readonly options: { maxRetries: number; timeoutMs: number },
  ) {}

  /** Resolves with the finished task, whether or not it succeeded. */
  async finished({ taskUid }: { taskUid: number }, signal?: AbortSignal, onRetry?: Waiter['onRetry']): Promise<Task> {
    if (!Number.isInteger(taskUid)) throw this.wire.stranger();
    signal?.throwIfAborted();
    const stop = (): void => this.waiters.get(taskUid)?.fail(signal?.reason);
    signal?.addEventListener('abort', stop);
    try {
      return await new Promise((finish, fail) => {
        this.waiters.set(taskUid, { since: performance.now(), finish, fail, onRetry });
        if (!this.polling) void this.pollWhileWaiting();
      });
    } finally {
      this.waiters.delete(taskUid);
      signal?.removeEventListener('abort', stop);
    }
  }

  /** Throws Meilisearch's own error, unless the task succeeded or failed with a code that is `harmless`. */
  async succeeded(enqueuing: Promise<{ taskUid: number }>, ...harmless: string[]): Promise<void> {
    const task = await this.finished(await enqueuing);
    if (task.status !== 'succeeded' && !harmless.includes(task.error?.code ?? '')) throw this.errorOf(task);
  }

  errorOf({ uid, type, status, error, canceledBy }: Task): IndexloomError {
    const subject = `Task ${uid} (${type}) of ${this.wire.label}`;
    if (status === 'canceled') {
      return new IndexloomError('task_cancelled', `${subject} was cancelled by task ${canceledBy}.`, {
        remedy: 'Find out who cancelled it, then resume the run.',
      });
    }
    return new IndexloomError('task_failed', `${subject} failed (${error?.code}): ${error?.message}`, {
      remedy: "Correct what Meilisearch names, in the mapping's options or on the server, and run again.",
    });
  }

  private async pollWhileWaiting(): Promise<void> {
    this.polling = true;
    try {
      while (this.waiters.size > 0) {
        const newest = Math.max(...[...this.waiters.values()].map(({ since }) => since));
        await pause(
          clamp((performance.now() - newest) * POLL_SHARE, SHORTEST_POLL_MS, LONGEST_POLL_MS),
          this.wire.closed,
        );
        await withRetries(() => this.poll(), {
          maxRetries: this.options.maxRetries,
          signal: this.wire.closed,
          onRetry: (retry) =>
            new Set([...this.waiters.values()].map(({ onRetry }) => onRetry)).forEach((tell) => tell?.(retry)),
        });
      }
    } catch (error) {
      // Its retries are used up, which also keeps the sender from sending again what Meilisearch still holds.
      for (const waiter of this.waiters.values()) waiter.fail(error);
    } finally {
      this.polling = false;
    }
  }

  private async poll(): Promise<void> {
    const asked = [...this.waiters];
    if (asked.length === 0) return;
    const { results } = await this.ask((client) =>
      client.tasks.getTasks({ uids: asked.map(([uid]) => uid), limit: asked.length }),
    );
    const now = performance.now();
    if (results.some(isFinished)) this.lastFinishedAt = now;
    for (const [uid, waiter] of asked) {
      const task = results.find((result) => result.uid === uid);
      if (!task) waiter.fail(this.forgotten(uid));
      else if (isFinished(task)) waiter.finish(task);
      else if (now - Math.max(waiter.since, this.lastFinishedAt) > this.options.timeoutMs)
        waiter.fail(this.overdue(uid));
      else continue;
      this.waiters.delete(uid);
    }
  }

  private forgotten(uid: number): IndexloomError {
    const message = `${this.wire.label} no longer knows task ${uid}, so what became of it is unknown.`;
    return new EngineUnavailable('task_lost', message, 'Do not delete finished tasks during a run.', {
      uncertain: true,
    });
  }

  private overdue(uid: number): IndexloomError {
    const message = `${this.wire.label} finished no task for ${this.options.timeoutMs / 1000} s while task ${uid} was awaited.`;
    return new IndexloomError(
      'task_timeout',
      `${message} Nothing was resent or cancelled, so the tasks may still finish.`,
      {
        remedy: "Look at the server's task queue, then resume the run, or raise `taskTimeoutMs`.",
      },
    );
  }
}

function isFinished({ status }: Task): boolean {
  return status !== 'enqueued' && status !== 'processing';
}
