import * as api from '@/lib/model/api/alerts';
import { createWebhook, listWebhooks } from '@/lib/services/alerts/manage-webhooks';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listWebhooks, async (context) => ({ items: await listWebhooks(context) }));

export const POST = handle(api.createWebhook, (context, { body }) => createWebhook(context, body));
