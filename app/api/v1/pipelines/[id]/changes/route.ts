import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { previewChanges } from '@/lib/services/releases/changes';

export const POST = handle(api.previewChanges, (context, { params, body }) => previewChanges(context, params.id, body));
