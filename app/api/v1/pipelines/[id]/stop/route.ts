import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { stopPipeline } from '@/lib/services/runs/control-runs';

export const POST = handle(api.stopPipeline, (context, { params, body }) => stopPipeline(context, params.id, body));
