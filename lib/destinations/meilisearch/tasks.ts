import { clamp } from 'es-toolkit';
import type { EnqueuedTask, Task, TasksResults } from 'meilisearch';
import { IndexloomError } from '@/lib/model/errors';
import { EngineUnavailable } from '../failures';
import type { Query, WireRequest } from '../request';
import type { Wire } from '../wire';
import { pause, withRetries } from '../with-retries';
import type { Retry } from '../writer';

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

/** Enqueues tasks and waits for them, with one poll for all. It never resends or cancels a task. */
export class Tasks {
  private readonly waiters = new Map<number, Waiter>();
  private polling = false;
  private lastFinishedAt = 0;

  constructor(
    private readonly wire: Wire,
    private readonly options: { maxRetries: number; timeoutMs: number },
  ) {}

  enqueue(...request: WireRequest): Promise<EnqueuedTask> {
    return this.wire.json(...request);
  }

  list(query: Query): Promise<TasksResults> {
    return this.wire.json('GET', '/tasks', { query });
  }

  /** Resolves with the finished task, whether or not it succeeded. */
  async finished({ taskUid }: EnqueuedTask, signal?: AbortSignal, onRetry?: Waiter['onRetry']): Promise<Task> {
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

  /** Enqueues a task and waits for it. Throws its error, unless that has the code `harmless`. */
  async run(request: WireRequest, harmless?: string): Promise<void> {
    const task = await this.finished(await this.enqueue(...request));
    if (harmless && task.error?.code === harmless) return;
    if (task.status !== 'succeeded') throw this.errorOf(task);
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
      // A passing error is marked final by now, so the sender does not resend a batch that is still in the queue.
      for (const waiter of this.waiters.values()) waiter.fail(error);
    } finally {
      this.polling = false;
    }
  }

  private async poll(): Promise<void> {
    const asked = [...this.waiters];
    if (asked.length === 0) return;
    const { results } = await this.list({ uids: asked.map(([uid]) => uid).join(), limit: asked.length });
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
