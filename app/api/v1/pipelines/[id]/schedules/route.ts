import * as api from '@/lib/model/api/schedules';
import { handle } from '@/lib/services/http/handle';
import { createSchedule, listSchedules } from '@/lib/services/schedules/manage-schedules';

export const GET = handle(api.listSchedules, async (context, { params }) => ({
  items: await listSchedules(context, params.id),
}));

export const POST = handle(api.createSchedule, (context, { params, body }) => createSchedule(context, params.id, body));
