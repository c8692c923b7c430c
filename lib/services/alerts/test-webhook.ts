import { insertDelivery, recordAttempt, type Delivery } from '@/lib/store/monitoring/alert-deliveries';
import { getWebhook } from '@/lib/store/monitoring/webhooks';
import { audit, requireRole, type Context } from '../context';
import { postAlert } from './post-alert';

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
