import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { savePipeline } from '@/lib/services/pipelines/save-pipeline';

export const POST = handle(api.createPipeline, (context, { body }) => savePipeline(context, body));
