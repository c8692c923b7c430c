import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { duplicatePipeline } from '@/lib/services/pipelines/duplicate-pipeline';

export const POST = handle(api.duplicatePipeline, (context, { params, body }) =>
  duplicatePipeline(context, params.id, body.name),
);
