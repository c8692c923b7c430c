import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { listTimeline } from '@/lib/services/monitoring/history';

export const GET = handle(api.listTimeline, (context, { params, query }) => listTimeline(context, params.id, query));
