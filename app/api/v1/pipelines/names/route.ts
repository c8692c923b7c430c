import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { listPipelineNames } from '@/lib/services/pipelines/manage-pipelines';

export const GET = handle(api.listPipelineNames, async (context) => ({ items: await listPipelineNames(context) }));
