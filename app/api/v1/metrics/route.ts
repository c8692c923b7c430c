import * as api from '@/lib/model/api/monitoring';
import { handle } from '@/lib/services/http/handle';
import { renderMetrics } from '@/lib/services/monitoring/render-metrics';

export const GET = handle(api.getMetrics, async (context) => ({ text: await renderMetrics(context) }));
