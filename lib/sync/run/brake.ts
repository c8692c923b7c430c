import { setMaxListeners } from 'node:events';
import { Interruption } from '@/lib/model/runs/interruption';

/** How long requests in flight may take to finish once work is asked to stop. */
const DRAIN_MS = 8000;

/** Stops work in two steps, so that a write is abandoned only when it must be. */
export class Brake {
  private readonly soft = new AbortController();
  private readonly hard = new AbortController();
  private timer?: NodeJS.Timeout;
  private readonly links: (() => void)[] = [];

  /** Start nothing new. */
  readonly stopping = this.soft.signal;
  /** Abandon what is in flight. */
  readonly aborted = this.hard.signal;

  constructor() {
    // Every index of a pipeline listens.
    setMaxListeners(0, this.stopping, this.aborted);
  }

  stop(reason: unknown): void {
    this.soft.abort(reason);
    if (Interruption.is(reason, 'cancel', 'lost')) this.abort(reason);
    else this.timer ??= setTimeout(() => this.abort(reason), DRAIN_MS).unref();
  }

  /** Stops when the signal does, until this brake is released. */
  follow(signal: AbortSignal): this {
    const stop = (): void => this.stop(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    this.links.push(() => signal.removeEventListener('abort', stop));
    return this;
  }

  /** Call when the work has ended. */
  release(): void {
    this.abort(new Interruption('restart'));
    for (const unlink of this.links) unlink();
  }

  private abort(reason: unknown): void {
    clearTimeout(this.timer);
    this.soft.abort(reason);
    this.hard.abort(reason);
  }
}
