import * as api from '@/lib/model/api/rejections';
import { handle } from '@/lib/services/http/handle';
import { exportRejections } from '@/lib/services/rejections/export-rejections';

export const GET = handle(api.exportRejections, (context, { params, query }) =>
  exportRejections(context, params.id, query),
);
