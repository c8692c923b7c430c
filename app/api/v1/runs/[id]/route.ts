import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { getRun } from '@/lib/services/runs/read-runs';

export const GET = handle(api.getRun, (context, { params }) => getRun(context, params.id));
