import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { listDrift } from '@/lib/services/runs/read-runs';

export const GET = handle(api.listDrift, (context, { params, query }) => listDrift(context, params.id, query));
