import pino from 'pino';
import { toReport } from '@/lib/model/errors';

/** JSON lines on standard error, since standard output belongs to the stdout destination. */
export const log = pino(
  {
    name: 'worker',
    level: process.env.INDEXLOOM_LOG_LEVEL?.trim() || 'info',
    timestamp: pino.stdTimeFunctions.isoTime,
  },
  pino.destination({ dest: 2, sync: true }),
);

/** Only the report and the frames: an error's other properties can hold a request, with its key. */
export function warn(message: string, error: unknown): void {
  const frames = error instanceof Error ? error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) : undefined;
  log.warn({ error: toReport(error), frames }, message);
}
