import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { listSamples } from '@/lib/services/monitoring/history';

export const GET = handle(api.listSamples, (context, { query }) => listSamples(context, query));
