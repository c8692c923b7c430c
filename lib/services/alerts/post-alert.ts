import { createHmac } from 'node:crypto';
import { IndexloomError } from '@/lib/model/errors';
import { decrypt } from '@/lib/store/encryption';
import type { Delivery } from '@/lib/store/monitoring/alert-deliveries';
import type { Webhook } from '@/lib/store/monitoring/webhooks';
import type { Store } from '@/lib/store/store';

export const SECRET_PREFIX = 'whsec_';
const TIMEOUT_SECONDS = 10;

/** One attempt. Answers with what went wrong, in words that hold neither the URL's path nor the reply's body. */
export async function postAlert(store: Store, webhook: Webhook, delivery: Delivery): Promise<string | null> {
  try {
    const response = await fetch(decrypt(store.secret, webhook.sealedUrl), {
      method: 'POST',
      headers: signedHeaders(decrypt(store.secret, webhook.sealedSecret), delivery),
      body: delivery.body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    await response.body?.cancel();
    if (response.ok) return null;
    const redirect = response.status < 400 ? ' Redirects are not followed: give the final URL.' : '';
    return `${webhook.host} answered with status ${response.status}.${redirect}`;
  } catch (error) {
    if (error instanceof IndexloomError) return error.message;
    const { name, cause } = error as Error & { cause?: { code?: string } };
    if (name === 'TimeoutError') return `${webhook.host} did not answer within ${TIMEOUT_SECONDS} seconds.`;
    return `${webhook.host} could not be reached${cause?.code ? ` (${cause.code})` : ''}.`;
  }
}

/** As the Standard Webhooks specification has it, so that its libraries can check the signature. */
function signedHeaders(secret: string, { id, body }: Delivery): Record<string, string> {
  const [messageId, timestamp] = [`alert_${id}`, String(Math.floor(Date.now() / 1000))];
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${messageId}.${timestamp}.${body}`).digest('base64');
  return {
    'content-type': 'application/json',
    'webhook-id': messageId,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
}
