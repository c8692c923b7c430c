import * as api from '@/lib/model/api/inspection';
import { handle } from '@/lib/services/http/handle';
import { fixPreflight } from '@/lib/services/inspection/preflight';

export const POST = handle(api.fixPreflight, async (context, { params }) => ({
  items: await fixPreflight(context, params.id),
}));
