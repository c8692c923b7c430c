import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { rollBack } from '@/lib/services/releases/control-release';

export const POST = handle(api.rollBack, (context, { params, body }) => rollBack(context, params.id, body));
