import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { listLeftoverSlots } from '@/lib/services/monitoring/leftover-slots';

export const GET = handle(api.listLeftoverSlots, async (context) => ({ items: await listLeftoverSlots(context) }));
