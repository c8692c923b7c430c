import * as api from '@/lib/model/api/rejections';
import { handle } from '@/lib/services/http/handle';
import { retryRejections } from '@/lib/services/rejections/retry-rejections';

export const POST = handle(api.retryRejections, (context, { params, body }) =>
  retryRejections(context, params.id, body.ids),
);
