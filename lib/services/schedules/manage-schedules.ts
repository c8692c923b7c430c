import { differenceBy } from 'es-toolkit';
import type { Applied } from '@/lib/model/api/files';
import type { ScheduleView } from '@/lib/model/api/schedules';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import {
  describeCron,
  describeSchedule,
  MAX_SCHEDULES,
  nextTicks,
  scheduleInputSchema,
  type ScheduleInput,
} from '@/lib/model/monitoring/schedule';
import { scheduleObstacle } from '@/lib/model/monitoring/schedule-obstacle';
import * as stored from '@/lib/store/monitoring/schedules';
import type { Schedule } from '@/lib/store/monitoring/schedules';
import { getPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { checkCursors } from './check-cursors';

type DescribedSchedule = Schedule & Pick<ScheduleView, 'description' | 'warning'> & { nextTimes: Date[] };

/** What a schedule is judged against. */
interface Setting {
  definition: Pipeline;
  live: boolean;
  /** Oldest first. */
  schedules: Schedule[];
}

export async function listSchedules(context: Context, pipelineId: string): Promise<DescribedSchedule[]> {
  requireRole(context, 'viewer');
  const setting = await readSetting(context.store.db, pipelineId);
  return setting.schedules.map((schedule) => described(schedule, setting));
}

/** Asked twice, as by a double click, it answers twice with one schedule. */
export async function createSchedule(
  caller: Context,
  pipelineId: string,
  input: ScheduleInput,
): Promise<DescribedSchedule> {
  requireRole(caller, 'editor');
  if (input.enabled && input.mode === 'incremental') await checkCursors(caller.store, pipelineId);
  return atomically(caller, async (context) => {
    const { db } = context.store;
    const setting = await readSetting(db, pipelineId, { lock: true });
    const same = setting.schedules.find((other) => isTwin(other, input) && other.enabled === input.enabled);
    if (same) return described(same, setting);
    refuseTwin(input, setting);
    refuseHopeless(input, setting);
    if (setting.schedules.length >= MAX_SCHEDULES) {
      throw new IndexloomError('too_many_schedules', `A pipeline can have ${MAX_SCHEDULES} schedules at most.`, {
        remedy: 'One cron expression can name several times, as in "0 6,18 * * *".',
      });
    }
    const schedule = await stored.insertSchedule(db, pipelineId, input);
    await record(context, 'create', schedule);
    return described(schedule, setting);
  });
}

export async function updateSchedule(caller: Context, id: string, input: ScheduleInput): Promise<DescribedSchedule> {
  requireRole(caller, 'editor');
  const { pipelineId } = await stored.getSchedule(caller.store.db, id);
  if (input.enabled && input.mode === 'incremental') await checkCursors(caller.store, pipelineId);
  return atomically(caller, async (context) => {
    const { db } = context.store;
    const setting = await readSetting(db, pipelineId, { lock: true });
    // Twins that are stored already can still be switched on and off.
    if (!isTwin(await stored.getSchedule(db, id), input)) refuseTwin(input, setting);
    refuseHopeless(input, setting);
    const schedule = await stored.replaceSchedule(db, id, input);
    await record(context, 'update', schedule);
    return described(schedule, setting);
  });
}

export async function deleteSchedule(caller: Context, id: string): Promise<void> {
  requireRole(caller, 'editor');
  await atomically(caller, async (context) =>
    record(context, 'delete', await stored.removeSchedule(context.store.db, id)),
  );
}

/** Within a transaction. A schedule that stays keeps its last and its next tick. */
export async function replaceSchedules(
  context: Context,
  pipelineId: string,
  written: NonNullable<Pipeline['schedules']>,
): Promise<Applied['changes']> {
  const { db } = context.store;
  const setting = await readSetting(db, pipelineId, { lock: true });
  const wanted = written.map((schedule) => scheduleInputSchema.parse(schedule));
  const [gone, added] = [
    differenceBy(setting.schedules, wanted, describeSchedule),
    differenceBy(wanted, setting.schedules, describeSchedule),
  ];
  for (const { id } of gone) await record(context, 'delete', await stored.removeSchedule(db, id));
  for (const input of added) {
    refuseHopeless(input, setting);
    await record(context, 'create', await stored.insertSchedule(db, pipelineId, input));
  }
  return [
    ...gone.map((schedule) => ({ change: 'removed' as const, text: `schedule ${describeSchedule(schedule)}` })),
    ...added.map((schedule) => ({ change: 'added' as const, text: `schedule ${describeSchedule(schedule)}` })),
  ];
}

/** With `lock`, other changes to the pipeline's schedules wait until the transaction ends. */
async function readSetting(db: Db, pipelineId: string, { lock = false } = {}): Promise<Setting> {
  const { version } = await getPipeline(db, pipelineId, { lock });
  return {
    definition: (await loadVersion(db, pipelineId, version)).definition,
    live: (await findUnfinishedRun(db, pipelineId, 'live')) !== undefined,
    schedules: await stored.readSchedules(db, pipelineId),
  };
}

function isTwin(one: ScheduleInput, other: ScheduleInput): boolean {
  const [first, second] = [one, other].map(({ mode, cron, timeZone }) => `${mode} ${cron} ${timeZone}`.toLowerCase());
  return first === second;
}

function refuseTwin(input: ScheduleInput, { schedules }: Setting): void {
  const twin = schedules.find((other) => isTwin(other, input));
  if (!twin) return;
  throw new IndexloomError(
    'conflict',
    `The pipeline has this schedule already${twin.enabled ? '' : ', switched off'}.`,
    {
      remedy: twin.enabled ? 'Change that one, or choose another time.' : 'Switch that one on.',
    },
  );
}

function refuseHopeless({ mode, enabled }: ScheduleInput, setting: Setting): void {
  const obstacle = scheduleObstacle(mode, setting);
  if (!enabled || !obstacle?.hopeless) return;
  throw new IndexloomError('schedule_cannot_run', obstacle.message, { remedy: obstacle.remedy });
}

async function record(context: Context, verb: string, schedule: Schedule): Promise<void> {
  const { id, pipelineId } = schedule;
  const { name } = await getPipeline(context.store.db, pipelineId);
  await audit(context, `schedule.${verb}`, { id, name }, describeSchedule(schedule));
}

function described(schedule: Schedule, setting: Setting): DescribedSchedule {
  const description = describeCron(schedule.cron);
  if (!schedule.enabled) return { ...schedule, description, nextTimes: [], warning: null };
  const first = setting.schedules.find((other) => other.enabled && isTwin(other, schedule)) ?? schedule;
  const repeated = { message: 'It repeats another schedule.', remedy: 'Delete it.' };
  const warning = scheduleObstacle(schedule.mode, setting) ?? (first.id === schedule.id ? null : repeated);
  return { ...schedule, description, nextTimes: nextTicks(schedule, new Date(), 3), warning };
}
