import * as api from '@/lib/model/api/runs';
import { handle } from '@/lib/services/http/handle';
import { rebuildIndex } from '@/lib/services/runs/control-runs';

export const POST = handle(api.rebuildIndex, (context, { params, body }) =>
  rebuildIndex(context, params.id, body.index),
);
