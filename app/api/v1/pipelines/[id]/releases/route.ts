import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { listReleases } from '@/lib/services/releases/list-releases';

export const GET = handle(api.listReleases, async (context, { params }) => ({
  items: await listReleases(context, params.id),
}));
