import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { listRuns } from '@/lib/services/runs/list-runs';

export const GET = handle(api.listRuns, (context, { query }) => listRuns(context, query));
