import { randomBytes } from 'node:crypto';
import type { WebhookUpdate } from '@/lib/model/api/alerts';
import { IndexloomError } from '@/lib/model/errors';
import { MAX_WEBHOOKS, type WebhookInput } from '@/lib/model/monitoring/alert';
import {
  insertDelivery,
  readLastDeliveries,
  recordAttempt,
  type Delivery,
} from '@/lib/store/monitoring/alert-deliveries';
import {
  getWebhook,
  insertWebhook,
  readWebhooks,
  removeWebhook,
  replaceWebhook,
  type Webhook,
} from '@/lib/store/monitoring/webhooks';
import type { Store } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { postAlert, SECRET_PREFIX } from './send-alerts';

export async function listWebhooks(context: Context): Promise<(Webhook & { deliveries: Delivery[] })[]> {
  requireRole(context, 'admin');
  const { db } = context.store;
  const webhooks = await readWebhooks(db);
  return Promise.all(
    webhooks.map(async (webhook) => ({ ...webhook, deliveries: await readLastDeliveries(db, webhook.id) })),
  );
}

export async function createWebhook(
  context: Context,
  input: WebhookInput,
): Promise<Webhook & { signingSecret: string }> {
  const signingSecret = SECRET_PREFIX + randomBytes(32).toString('base64');
  const webhook = await change(context, 'create', async (store) => {
    if ((await readWebhooks(store.db)).length >= MAX_WEBHOOKS) {
      throw new IndexloomError('too_many_webhooks', `There can be ${MAX_WEBHOOKS} webhooks at most.`);
    }
    return insertWebhook(store, input, signingSecret);
  });
  return { ...webhook, signingSecret };
}

export function updateWebhook(context: Context, id: string, input: WebhookUpdate): Promise<Webhook> {
  return change(context, 'update', (store) => replaceWebhook(store, id, input));
}

export async function deleteWebhook(context: Context, id: string): Promise<void> {
  await change(context, 'delete', (store) => removeWebhook(store.db, id));
}

async function change(context: Context, verb: string, write: (store: Store) => Promise<Webhook>): Promise<Webhook> {
  requireRole(context, 'admin');
  return atomically(context, async (within) => {
    const webhook = await write(within.store);
    await audit(within, `webhook.${verb}`, webhook, `${webhook.host}${webhook.enabled ? '' : ', off'}`);
    return webhook;
  });
}

export async function testWebhook(context: Context, id: string): Promise<Delivery> {
  requireRole(context, 'admin');
  const { store } = context;
  const webhook = await getWebhook(store.db, id);
  await audit(context, 'webhook.test', webhook);
  const alert = { event: 'test', message: 'A test alert from Indexloom.', at: new Date().toISOString() } as const;
  const delivery = await insertDelivery(store.db, id, alert, { leased: true });
  const error = await postAlert(store, webhook, delivery);
  const outcome = { error, status: error ? 'failed' : 'delivered' } as const;
  await recordAttempt(store.db, delivery.id, outcome);
  return { ...delivery, ...outcome, attempts: 1 };
}
