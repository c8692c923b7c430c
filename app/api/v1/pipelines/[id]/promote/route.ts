import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { promoteRelease } from '@/lib/services/releases/control-release';

export const POST = handle(api.promoteRelease, (context, { params, body }) => promoteRelease(context, params.id, body));
