import * as api from '@/lib/model/api/mappings';
import { previewMapping } from '@/lib/services/editor/mappings';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.previewMapping, (context, { body }) => previewMapping(context, body));
