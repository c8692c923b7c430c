import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { cancelRun } from '@/lib/services/runs/control-runs';

export const POST = handle(api.cancelRun, (context, { params, query }) => cancelRun(context, params.id, query.force));
