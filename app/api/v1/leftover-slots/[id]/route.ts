import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { forgetLeftoverSlot } from '@/lib/services/monitoring/leftover-slots';

export const DELETE = handle(api.forgetLeftoverSlot, (context, { params }) => forgetLeftoverSlot(context, params.id));
