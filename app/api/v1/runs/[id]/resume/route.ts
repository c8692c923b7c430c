import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { resumeRun } from '@/lib/services/runs/control-runs';

export const POST = handle(api.resumeRun, (context, { params, body }) => resumeRun(context, params.id, body));
