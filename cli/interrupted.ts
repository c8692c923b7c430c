import { constants } from 'node:os';
import { once } from 'es-toolkit';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C arrives more than once: from the terminal, and again from npm. */
const ECHO_MS = 1_000;

const controller = new AbortController();
let commandStopsItself = false;
let beforeExit: () => Promise<void> = async () => undefined;

const listen = once(() => {
  let firstAt = Infinity;
  for (const name of SIGNALS) {
    process.on(name, () => {
      firstAt = Math.min(firstAt, Date.now());
      controller.abort();
      if (commandStopsItself && Date.now() - firstAt < ECHO_MS) return;
      void beforeExit().finally(() => process.exit(128 + constants.signals[name]));
    });
  }
  // A process that `start` forked does not outlive it, even after kill -9.
  process.once('disconnect', () => controller.abort());
  process.channel?.unref();
});

/** For a command that winds down by itself: the first signal aborts what this returns, and a second ends the process. */
export function onInterrupt(): AbortSignal {
  listen();
  commandStopsItself = true;
  return controller.signal;
}

/** Resolves at the first signal. */
export function untilInterrupted(): Promise<void> {
  const signal = onInterrupt();
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
}

/** Has a signal that ends the process wait for `cleanUp`. */
export function cleanUpOnSignal(cleanUp: () => Promise<void>): void {
  listen();
  beforeExit = cleanUp;
}
