import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { listRuns } from '@/lib/services/runs/read-runs';

export const GET = handle(api.listRuns, (context, { query }) => listRuns(context, query));
