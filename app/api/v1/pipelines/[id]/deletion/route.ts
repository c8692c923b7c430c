import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { previewDeletion } from '@/lib/services/pipelines/delete-pipeline';

export const GET = handle(api.previewPipelineDeletion, (context, { params }) => previewDeletion(context, params.id));
