import * as api from '@/lib/model/api/pipelines';
import { handle } from '@/lib/services/http/handle';
import { getVersion } from '@/lib/services/pipelines/manage-pipelines';

export const GET = handle(api.getVersion, (context, { params }) => getVersion(context, params));
