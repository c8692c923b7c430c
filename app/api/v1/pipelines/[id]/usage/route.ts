import * as api from '@/lib/model/api/inspection';
import { handle } from '@/lib/services/http/handle';
import { describeIndex } from '@/lib/services/inspection/search-index';

export const POST = handle(api.describeIndex, (context, { params, body }) => describeIndex(context, params.id, body));
