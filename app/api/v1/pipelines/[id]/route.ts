import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { deletePipeline } from '@/lib/services/pipelines/delete-pipeline';
import { getPipeline, renamePipeline, savePipeline } from '@/lib/services/pipelines/manage-pipelines';

export const GET = handle(api.getPipeline, (context, { params }) => getPipeline(context, params.id));

export const PUT = handle(api.savePipeline, (context, { params, body }) =>
  savePipeline(context, { ...params, ...body }),
);

export const PATCH = handle(api.renamePipeline, (context, { params, body }) =>
  renamePipeline(context, params.id, body.name),
);

export const DELETE = handle(api.deletePipeline, (context, { params, query }) =>
  deletePipeline(context, params.id, query),
);
