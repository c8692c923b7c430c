import * as api from '@/lib/model/api/inspection';
import { handle } from '@/lib/services/http/handle';
import { getPreflight } from '@/lib/services/inspection/preflight';

export const GET = handle(api.getPreflight, async (context, { params, query }) => ({
  items: await getPreflight(context, params.id, query.mode),
}));
