import * as api from '@/lib/model/api/catalog';
import { listSourceTables } from '@/lib/services/editor/catalog';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listTables, async (context, { params }) => ({
  items: await listSourceTables(context, params.id),
}));
