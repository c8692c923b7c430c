import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { listRunEvents } from '@/lib/services/runs/read-runs';

export const GET = handle(api.listRunEvents, (context, { params, query }) => listRunEvents(context, params.id, query));
