import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { startRun } from '@/lib/services/runs/control-runs';

export const POST = handle(api.startRun, (context, { params, body }) => startRun(context, params.id, body));
