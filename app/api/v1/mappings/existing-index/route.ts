import * as api from '@/lib/model/api/mappings';
import { getExistingIndex } from '@/lib/services/editor/mappings';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.getExistingIndex, (context, { body }) => getExistingIndex(context, body));
