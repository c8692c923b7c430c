import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { restoreVersion } from '@/lib/services/pipelines/manage-pipelines';

export const POST = handle(api.restoreVersion, (context, { params, body }) =>
  restoreVersion(context, params, body.baseVersion),
);
