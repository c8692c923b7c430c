import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, gt } from 'drizzle-orm';
import type { Context } from '@/lib/services/context';
import { getRun } from '@/lib/services/runs/read-runs';
import { runEvents } from '@/lib/store/schema/runs';
import { progressLine } from './progress-line';
import { printable, say, styled } from './terminal';

const POLL_MS = 500;
/** In a pipe, progress is a log, which should not grow fast. */
const LOG_EVERY_MS = 5_000;

/** Shows a run's log and progress on standard error: in place on a terminal, and line by line in a pipe. */
export function watchRun(context: Context): { start(runId: number): void; stop(): Promise<void> } {
  const stopping = new AbortController();
  let watching: Promise<void> | undefined;
  return {
    start(runId) {
      watching ??= watch(context, runId, stopping.signal);
    },
    async stop() {
      stopping.abort();
      await watching;
    },
  };
}

async function watch(context: Context, runId: number, signal: AbortSignal): Promise<void> {
  const show = process.stderr.isTTY ? showInPlace : logger();
  let lastEventId = 0;

  async function refresh(): Promise<void> {
    const events = await context.store.db
      .select()
      .from(runEvents)
      .where(and(eq(runEvents.runId, runId), gt(runEvents.id, lastEventId)))
      .orderBy(runEvents.id);
    const run = await getRun(context, runId);
    if (process.stderr.isTTY) showInPlace('');
    // The outcome gives the errors that end a run in full, so they are not shown twice.
    const outlastsErrors = run.mode === 'live' && !run.finishedAt;
    const shown = events.filter(({ level, phase }) => phase !== 'queued' && (level !== 'error' || outlastsErrors));
    for (const { level, message, detail } of shown) say(level, detail ?? message);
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
