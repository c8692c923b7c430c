import * as api from '@/lib/model/api/rejections';
import { handle } from '@/lib/services/http/handle';
import { listRejectionGroups } from '@/lib/services/rejections/list-rejections';

export const GET = handle(api.listRejectionGroups, async (context, { params, query }) => ({
  items: await listRejectionGroups(context, params.id, query),
}));
