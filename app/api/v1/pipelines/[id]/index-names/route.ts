import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { checkIndexNames } from '@/lib/services/pipelines/check-index-names';

export const POST = handle(api.checkIndexNames, async (context, { params, body }) => ({
  problems: await checkIndexNames(context, params.id, body.definition),
}));
