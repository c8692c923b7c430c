import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { discardRelease } from '@/lib/services/releases/control-release';

export const POST = handle(api.discardRelease, async (context, { params, body }) => ({
  items: await discardRelease(context, params.id, body),
}));
