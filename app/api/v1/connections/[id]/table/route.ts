import * as api from '@/lib/model/api/catalog';
import { getTable } from '@/lib/services/editor/catalog';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.getTable, (context, { params, query }) => getTable(context, params.id, query));
