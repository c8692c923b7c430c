import * as api from '@/lib/model/api/inspection';
import { handle } from '@/lib/services/http/handle';
import { searchIndex } from '@/lib/services/inspection/search-index';

export const POST = handle(api.searchIndex, (context, { params, body }) => searchIndex(context, params.id, body));
