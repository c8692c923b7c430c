import * as api from '@/lib/model/api/mappings';
import { explainMapping } from '@/lib/services/editor/mappings';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.explainMapping, (context, { body }) => explainMapping(context, body));
