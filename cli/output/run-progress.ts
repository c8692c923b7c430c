import { setTimeout as sleep } from 'node:timers/promises';
import { getRun, listRunEvents } from '@/lib/model/api/runs';
import type { App } from '../app/app';
import { progressLine } from './progress-line';
import { printable, say, styled } from './terminal';

const POLL_MS = 500;
/** In a pipe, progress is a log, which should not grow fast. */
const LOG_EVERY_MS = 5_000;

/** Shows a run's log and progress on standard error: in place on a terminal, and line by line in a pipe. */
export function watchRun(app: App): { start(runId: number, since?: Date): void; stop(): Promise<void> } {
  const stopping = new AbortController();
  let watching: Promise<void> | undefined;
  return {
    start(runId, since) {
      watching ??= watch(app, runId, stopping.signal, since);
    },
    async stop() {
      stopping.abort();
      await watching;
    },
  };
}

/** Shows what a run does from now on, for as long as `work` takes. */
export function following<Result>(app: App, runId: number, work: () => Promise<Result>): Promise<Result> {
  const watcher = watchRun(app);
  watcher.start(runId, new Date());
  return work().finally(watcher.stop);
}

async function watch(app: App, runId: number, signal: AbortSignal, since = new Date(0)): Promise<void> {
  const show = process.stderr.isTTY ? showInPlace : logger();
  let lastEventId = 0;

  async function refresh(): Promise<void> {
    const params = { id: runId };
    const { items } = await app.call(listRunEvents, { params, query: { limit: 200 } });
    const events = items.filter(({ id, at }) => id > lastEventId && new Date(at) >= since).reverse();
    const run = await app.call(getRun, { params });
    if (process.stderr.isTTY) showInPlace('');
    // The outcome gives the errors that end a run in full, so they are not shown twice.
    const outlastsErrors = run.mode === 'live' && !run.finishedAt;
    const shown = events.filter(({ level, message }) => message !== 'Queued.' && (level !== 'error' || outlastsErrors));
    for (const { level, message } of shown) say(level, message);
    lastEventId = events.at(-1)?.id ?? lastEventId;
    if (!signal.aborted) show(progressLine(run));
  }

  do {
    await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    // The run outlasts a restart of the app's database, and so must this.
    await refresh().catch(() => undefined);
  } while (!signal.aborted);
  await refresh().catch(() => undefined);
}

/** Leaves the cursor at the start of the line, so that whatever is printed next overwrites it. */
function showInPlace(line: string): void {
  const fitted = printable(line).slice(0, (process.stderr.columns || 80) - 1);
  process.stderr.write(`\x1b[2K${fitted && styled('dim', fitted)}\r`);
}

function logger(): (line: string) => void {
  let last = { line: '', at: Date.now() };
  return (line) => {
    if (line === last.line || Date.now() - last.at < LOG_EVERY_MS) return;
    last = { line, at: Date.now() };
    say('info', line);
  };
}
