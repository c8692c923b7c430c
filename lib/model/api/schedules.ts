import { z } from 'zod';
import { SCHEDULE_MODES, scheduleInputSchema } from '../monitoring/schedule';
import { endpoint, timestamp, uuidParams } from './endpoint';

const scheduleSchema = z.object({
  id: z.uuid(),
  pipelineId: z.uuid(),
  mode: z.enum(SCHEDULE_MODES),
  cron: z.string(),
  timeZone: z.string(),
  enabled: z.boolean(),
  description: z.string().describe('The cron expression in words.'),
  nextTimes: z.array(timestamp).describe('Empty while the schedule is switched off.'),
  lastTickAt: timestamp.nullable(),
  skipReason: z.string().nullable().describe('Why the last tick started no run.'),
  warning: z
    .object({ message: z.string(), remedy: z.string() })
    .nullable()
    .describe('Why it cannot do its work, as the pipeline is now.'),
});
export type ScheduleView = z.output<typeof scheduleSchema>;

export const listSchedules = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/schedules',
  summary: "List a pipeline's schedules",
  role: 'viewer',
  params: uuidParams,
  response: z.object({ items: z.array(scheduleSchema) }),
});

const change = { role: 'editor', params: uuidParams, body: scheduleInputSchema, response: scheduleSchema } as const;

export const createSchedule = endpoint({
  ...change,
  method: 'POST',
  path: '/pipelines/{id}/schedules',
  summary: 'Add a schedule',
  description: 'The same schedule twice is one: the second request gets the first.',
  status: 201,
});

export const updateSchedule = endpoint({
  ...change,
  method: 'PUT',
  path: '/schedules/{id}',
  summary: 'Change a schedule',
});

export const deleteSchedule = endpoint({
  method: 'DELETE',
  path: '/schedules/{id}',
  summary: 'Delete a schedule',
  role: 'editor',
  params: uuidParams,
});
