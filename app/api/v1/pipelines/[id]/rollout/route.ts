import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { getRollout } from '@/lib/services/releases/rollout';

export const GET = handle(api.getRollout, (context, { params }) => getRollout(context, params.id));
