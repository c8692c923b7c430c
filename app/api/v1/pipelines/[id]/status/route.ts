import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { getPipelineStatus } from '@/lib/services/monitoring/pipeline-status';

export const GET = handle(api.getPipelineStatus, (context, { params }) => getPipelineStatus(context, params.id));
