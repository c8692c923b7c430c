import * as api from '@/lib/model/api/mappings';
import { checkMappingRows } from '@/lib/services/editor/mappings';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.checkMappingRows, (context, { body }) => checkMappingRows(context, body));
