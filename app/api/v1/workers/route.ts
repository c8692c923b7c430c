import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { listWorkers } from '@/lib/services/monitoring/list-workers';

export const GET = handle(api.listWorkers, async (context) => ({ items: await listWorkers(context) }));
