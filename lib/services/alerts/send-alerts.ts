import { claimDueDeliveries, recordAttempt, type Delivery } from '@/lib/store/monitoring/alert-deliveries';
import { findWebhook } from '@/lib/store/monitoring/webhooks';
import type { Store } from '@/lib/store/store';
import { evaluateAlerts } from './evaluate-alerts';
import { postAlert } from './post-alert';

const MAX_ATTEMPTS = 10;

/**
 * Looks for news, and makes one attempt at each delivery that is due. Every worker and web process calls it on a
 * timer. It needs no queue, so that the death of the last worker can be told too.
 */
export async function sendAlerts(store: Store): Promise<void> {
  // Whoever is looking also delivers, since what it finds may replace a retry that is due.
  if (!(await evaluateAlerts(store))) return;
  await Promise.all((await claimDueDeliveries(store.db)).map((delivery) => attempt(store, delivery)));
}

async function attempt(store: Store, delivery: Delivery): Promise<void> {
  const webhook = await findWebhook(store.db, delivery.webhookId);
  if (!webhook) return;
  const error = webhook.enabled ? await postAlert(store, webhook, delivery) : 'The webhook was switched off.';
  const attempts = delivery.attempts + 1;
  const again = error !== null && webhook.enabled && attempts < MAX_ATTEMPTS;
  const status = again ? 'pending' : error ? 'failed' : 'delivered';
  // Each wait is about three times the last, so the attempts span three and a half hours.
  await recordAttempt(store.db, delivery.id, { error, status }, Math.round(1000 * Math.exp(attempts)));
}
