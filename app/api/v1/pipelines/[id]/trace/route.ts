import * as api from '@/lib/model/api/inspection';
import { handle } from '@/lib/services/http/handle';
import { traceKey } from '@/lib/services/inspection/trace-key';

export const POST = handle(api.traceKey, (context, { params, body }) => traceKey(context, params.id, body));
