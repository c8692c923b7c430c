import * as api from '@/lib/model/api/catalog';
import { suggestIndexes } from '@/lib/services/editor/catalog';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.suggestIndexes, async (context, { params, body }) => ({
  items: await suggestIndexes(context, params.id, body),
}));
