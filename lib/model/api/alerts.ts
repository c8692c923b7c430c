import { z } from 'zod';
import { ALERT_KINDS, webhookInputSchema } from '../monitoring/alert';
import { endpoint, timestamp, uuidParams } from './endpoint';

const deliverySchema = z.object({
  id: z.int(),
  summary: z.string(),
  status: z.enum(['pending', 'delivered', 'failed', 'superseded']),
  attempts: z.int(),
  error: z.string().nullable(),
  createdAt: timestamp,
});
export type DeliveryView = z.output<typeof deliverySchema>;

const webhookSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  host: z.string().describe('The rest of the URL is a secret, and is never sent.'),
  kinds: z.array(z.enum(ALERT_KINDS)),
  lagSeconds: z.int(),
  walMegabytes: z.int(),
  enabled: z.boolean(),
});

const listedSchema = webhookSchema.extend({ deliveries: z.array(deliverySchema).describe('The last few.') });
export type WebhookView = z.output<typeof listedSchema>;

const updateSchema = webhookInputSchema.partial({ url: true });
export type WebhookUpdate = z.output<typeof updateSchema>;

export const listWebhooks = endpoint({
  method: 'GET',
  path: '/webhooks',
  summary: 'List the webhooks that receive alerts',
  role: 'admin',
  response: z.object({ items: z.array(listedSchema) }),
});

export const createWebhook = endpoint({
  method: 'POST',
  path: '/webhooks',
  summary: 'Add a webhook',
  role: 'admin',
  body: webhookInputSchema,
  response: webhookSchema.extend({ signingSecret: z.string().describe('Shown this once.') }),
  status: 201,
});

const ofWebhook = { role: 'admin', params: uuidParams } as const;

export const updateWebhook = endpoint({
  ...ofWebhook,
  method: 'PUT',
  path: '/webhooks/{id}',
  summary: 'Change a webhook; without `url`, it keeps its own',
  body: updateSchema,
  response: webhookSchema,
});

export const deleteWebhook = endpoint({
  ...ofWebhook,
  method: 'DELETE',
  path: '/webhooks/{id}',
  summary: 'Delete a webhook',
});

export const testWebhook = endpoint({
  ...ofWebhook,
  method: 'POST',
  path: '/webhooks/{id}/test',
  summary: 'Send a test alert now, once',
  response: deliverySchema,
});
