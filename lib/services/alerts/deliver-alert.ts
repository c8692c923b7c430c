import { z } from 'zod';
import { PassingError } from '@/lib/model/errors';
import { findDelivery, recordAttempt } from '@/lib/store/monitoring/alert-deliveries';
import { getWebhook } from '@/lib/store/monitoring/webhooks';
import type { Store } from '@/lib/store/store';
import { postAlert } from './post-alert';

const MAX_ATTEMPTS = 10;

const payloadSchema = z.object({ deliveryId: z.int() });

/** The queue's `deliver_alert` task. It throws to be tried again. */
export async function deliverAlert(store: Store, payload: unknown): Promise<void> {
  const delivery = await findDelivery(store.db, payloadSchema.parse(payload).deliveryId);
  if (delivery?.status !== 'pending') return;
  const webhook = await getWebhook(store.db, delivery.webhookId);
  const error = webhook.enabled ? await postAlert(store, webhook, delivery) : 'The webhook was switched off.';
  const again = error !== null && webhook.enabled && delivery.attempts + 1 < MAX_ATTEMPTS;
  await recordAttempt(store.db, delivery.id, { error, status: again ? 'pending' : error ? 'failed' : 'delivered' });
  if (again) throw new PassingError('webhook_failed', error);
}
