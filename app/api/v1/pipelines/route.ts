import * as monitoring from '@/lib/model/api/monitoring';
import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { listPipelines } from '@/lib/services/monitoring/pipeline-status';
import { savePipeline } from '@/lib/services/pipelines/manage-pipelines';

export const GET = handle(monitoring.listPipelines, async (context) => ({ items: await listPipelines(context) }));

export const POST = handle(api.createPipeline, (context, { body }) => savePipeline(context, body));
