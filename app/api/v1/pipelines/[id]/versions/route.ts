import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { listVersions } from '@/lib/services/pipelines/manage-pipelines';

export const GET = handle(api.listVersions, (context, { params, query }) => listVersions(context, params.id, query));
