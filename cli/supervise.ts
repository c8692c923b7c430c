import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { IndexloomError } from '@/lib/model/errors';

/** A process that fails sooner than this after starting would only fail again. */
const SETTLED_MS = 10_000;

export interface Child {
  /** The command and its flags. */
  args: [string, ...string[]];
  nodeOptions?: string[];
}

/** Runs commands of this program as processes until `stop` aborts, and starts again any that ends before then. */
export async function supervise(children: Child[], env: NodeJS.ProcessEnv, stop: AbortSignal): Promise<void> {
  const failure = new AbortController();
  const stopping = AbortSignal.any([stop, failure.signal]);
  const running = new Set<ChildProcess>();
  const signalAll = (signal: NodeJS.Signals): void => running.forEach((child) => child.kill(signal));
  stopping.addEventListener('abort', () => signalAll('SIGTERM'));
  process.once('exit', () => signalAll('SIGKILL'));

  async function keepRunning({ args, nodeOptions = [] }: Child): Promise<void> {
    while (!stopping.aborted) {
      const startedAt = Date.now();
      // Detached, so that Ctrl-C reaches this process alone, which then stops the others in order.
      const child = fork(process.argv[1] ?? '', args, {
        env,
        execArgv: [...process.execArgv, ...nodeOptions],
        detached: true,
      });
      running.add(child);
      const [status, signal] = await once(child, 'exit');
      running.delete(child);
      if (stopping.aborted) return;
      const ending = `The ${args[0]} process ended with ${signal ?? `status ${status}`}`;
      if (signal || Date.now() - startedAt > SETTLED_MS) console.error(`${ending}; starting it again.`);
      else failure.abort(new IndexloomError('process_failed', `${ending}.`, { remedy: 'Its message is above.' }));
    }
  }

  await Promise.all(children.map(keepRunning));
  failure.signal.throwIfAborted();
}
