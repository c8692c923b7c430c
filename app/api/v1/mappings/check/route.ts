import * as api from '@/lib/model/api/mappings';
import { checkStoredPipeline } from '@/lib/services/files/check-pipeline';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.checkMapping, async (context, { body: { definition, index } }) => ({
  problems: await checkStoredPipeline(context, definition, { index }),
}));
