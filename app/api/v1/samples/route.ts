import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { listSamples } from '@/lib/services/monitoring/list-samples';

export const GET = handle(api.listSamples, (context, { query }) => listSamples(context, query));
