import * as api from '@/lib/model/api/alerts';
import { deleteWebhook, updateWebhook } from '@/lib/services/alerts/manage-webhooks';
import { handle } from '@/lib/services/http/handle';

export const PUT = handle(api.updateWebhook, (context, { params, body }) => updateWebhook(context, params.id, body));

export const DELETE = handle(api.deleteWebhook, (context, { params }) => deleteWebhook(context, params.id));
