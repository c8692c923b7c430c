import { IndexloomError } from '@/lib/model/errors';
import { describeCron, MAX_SCHEDULES, nextTicks, type ScheduleInput } from '@/lib/model/monitoring/schedule';
import { insertSchedule, readSchedules, removeSchedule, replaceSchedule } from '@/lib/store/monitoring/schedules';
import type { Schedule } from '@/lib/store/monitoring/schedules';
import { getPipeline } from '@/lib/store/pipelines';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';

type DescribedSchedule = Schedule & { description: string; nextTimes: Date[] };

export async function listSchedules(context: Context, pipelineId: string): Promise<DescribedSchedule[]> {
  requireRole(context, 'viewer');
  await getPipeline(context.store.db, pipelineId);
  return (await readSchedules(context.store.db, pipelineId)).map(described);
}

export function createSchedule(context: Context, pipelineId: string, input: ScheduleInput): Promise<DescribedSchedule> {
  return change(context, 'create', async (db) => {
    await getPipeline(db, pipelineId, { lock: true });
    if ((await readSchedules(db, pipelineId)).length >= MAX_SCHEDULES) {
      throw new IndexloomError('too_many_schedules', `A pipeline can have ${MAX_SCHEDULES} schedules at most.`, {
        remedy: 'One cron expression can name several times, as in "0 6,18 * * *".',
      });
    }
    return insertSchedule(db, pipelineId, input);
  });
}

export function updateSchedule(context: Context, id: string, input: ScheduleInput): Promise<DescribedSchedule> {
  return change(context, 'update', (db) => replaceSchedule(db, id, input));
}

export async function deleteSchedule(context: Context, id: string): Promise<void> {
  await change(context, 'delete', (db) => removeSchedule(db, id));
}

async function change(
  context: Context,
  verb: string,
  write: (db: Db) => Promise<Schedule>,
): Promise<DescribedSchedule> {
  requireRole(context, 'editor');
  return atomically(context, async (within) => {
    const schedule = await write(within.store.db);
    const { id, pipelineId, mode, cron, timeZone, enabled } = schedule;
    const { name } = await getPipeline(within.store.db, pipelineId);
    await audit(within, `schedule.${verb}`, { id, name }, `${mode} at ${cron} (${timeZone})${enabled ? '' : ', off'}`);
    return described(schedule);
  });
}

function described(schedule: Schedule): DescribedSchedule {
  const nextTimes = schedule.enabled ? nextTicks(schedule, new Date(), 3) : [];
  return { ...schedule, description: describeCron(schedule.cron), nextTimes };
}
