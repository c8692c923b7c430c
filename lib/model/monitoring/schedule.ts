import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import { z } from 'zod';
import { IndexloomError } from '../errors';
import { countOf } from '../format';

export const SCHEDULE_MODES = ['full', 'incremental', 'verify', 'repair'] as const;
export const MAX_SCHEDULES = 20;

export const scheduleInputSchema = z.strictObject({
  mode: z.enum(SCHEDULE_MODES),
  cron: z
    .string()
    .max(200)
    .trim()
    .overwrite((cron) => cron.replace(/\s+/g, ' ')),
  timeZone: z.string().trim().min(1).max(100).default('UTC'),
  enabled: z.boolean().default(true),
});
export type ScheduleInput = z.infer<typeof scheduleInputSchema>;

/** As a pipeline file has it, where no default is filled in. */
export const writtenScheduleSchema = scheduleInputSchema.extend({
  timeZone: scheduleInputSchema.shape.timeZone.unwrap().optional(),
  enabled: z.boolean().optional(),
});

export function describeSchedule({ mode, cron, timeZone, enabled }: ScheduleInput): string {
  return `${mode} at ${cron} (${timeZone})${enabled ? '' : ', off'}`;
}

export type Timing = Pick<ScheduleInput, 'cron' | 'timeZone'>;

/** The first `count` ticks after a moment. Throws for a timing that is malformed or never comes. */
export function nextTicks({ cron, timeZone }: Timing, after: Date, count: number): [Date, ...Date[]] {
  assertTimeZone(timeZone);
  const [first, ...others] = parse(cron, timeZone).nextRuns(count, after);
  if (!first) throw invalidCron(`"${cron}" names a date that never comes.`);
  return [first, ...others];
}

export function describeCron(cron: string): string {
  const words = cronstrue.toString(cron, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  return /^At [\d:]+$/.test(words) ? `${words}, every day` : words;
}

function parse(cron: string, timezone: string): Cron {
  const fields = cron.trim().split(/\s+/).filter(Boolean).length;
  if (fields !== 5 && !/^\s*@\w+\s*$/.test(cron))
    throw invalidCron(`"${cron}" has ${countOf(fields, 'field')}, and cron has five.`);
  try {
    return new Cron(cron.trim(), { timezone });
  } catch (cause) {
    const reason = (cause as Error).message.replace(/^CronPattern: /, '');
    throw invalidCron(`"${cron}" is not a cron expression: ${reason}`);
  }
}

function invalidCron(message: string): IndexloomError {
  return new IndexloomError('invalid_cron', message, {
    remedy: 'Write the minute, hour, day of month, month and day of week, such as "30 2 * * *" for 02:30 every day.',
  });
}

function assertTimeZone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw new IndexloomError('invalid_time_zone', `There is no time zone called "${timeZone}".`, {
      remedy: 'Use an IANA name, such as Europe/Berlin or UTC.',
    });
  }
}
