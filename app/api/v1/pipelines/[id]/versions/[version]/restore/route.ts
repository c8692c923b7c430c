import { handle } from '@/lib/services/http/handle';
import { restoreVersion } from '@/lib/services/pipelines/versions';

export const POST = handle(api.restoreVersion, (context, { params, body }) =>
  restoreVersion(context, params, body.baseVersion),
);
