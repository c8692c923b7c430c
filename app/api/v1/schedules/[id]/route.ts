import * as api from '@/lib/model/api/schedules';
import { handle } from '@/lib/services/http/handle';
import { deleteSchedule, updateSchedule } from '@/lib/services/schedules/manage-schedules';

export const PUT = handle(api.updateSchedule, (context, { params, body }) => updateSchedule(context, params.id, body));

export const DELETE = handle(api.deleteSchedule, (context, { params }) => deleteSchedule(context, params.id));
