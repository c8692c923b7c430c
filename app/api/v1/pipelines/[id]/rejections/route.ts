import * as api from '@/lib/model/api/rejections';
import { handle } from '@/lib/services/http/handle';
import { listRejections } from '@/lib/services/rejections/list-rejections';

export const GET = handle(api.listRejections, (context, { params, query }) =>
  listRejections(context, params.id, query),
);
