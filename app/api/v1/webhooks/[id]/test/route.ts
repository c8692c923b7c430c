import * as api from '@/lib/model/api/alerts';
import { testWebhook } from '@/lib/services/alerts/manage-webhooks';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.testWebhook, (context, { params }) => testWebhook(context, params.id));
