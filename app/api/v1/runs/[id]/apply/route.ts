import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { applyVersion } from '@/lib/services/runs/control-runs';

export const POST = handle(api.applyVersion, (context, { params, body }) => applyVersion(context, params.id, body));
