import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { pauseRun } from '@/lib/services/runs/control-runs';

export const POST = handle(api.pauseRun, (context, { params }) => pauseRun(context, params.id));
