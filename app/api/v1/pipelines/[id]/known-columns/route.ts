import * as api from '@/lib/model/api/catalog';
import { getKnownColumns, noteKnownColumns } from '@/lib/services/editor/known-columns';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.getKnownColumns, async (context, { params }) => ({
  items: await getKnownColumns(context, params.id),
}));

export const PUT = handle(api.noteKnownColumns, async (context, { params }) => ({
  items: await noteKnownColumns(context, params.id),
}));
