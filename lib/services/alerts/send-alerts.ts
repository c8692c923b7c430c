import { createHmac } from 'node:crypto';
import { IndexloomError } from '@/lib/model/errors';
import { alertConditions, RECOVERY_MESSAGES } from '@/lib/model/monitoring/alert-conditions';
import { factsWithoutRowData } from '@/lib/model/monitoring/run-error';
import { decrypt } from '@/lib/store/encryption';
import {
  claimDueDeliveries,
  insertDelivery,
  readFiring,
  recordAttempt,
  setFiring,
  type AlertSubject,
  type Delivery,
} from '@/lib/store/monitoring/alert-deliveries';
import { readHealthFacts, type PipelineFacts } from '@/lib/store/monitoring/health-facts';
import { tryLock, waitForLock } from '@/lib/store/monitoring/try-lock';
import { findWebhook, readWebhooks, type Webhook } from '@/lib/store/monitoring/webhooks';
import type { Db, Store } from '@/lib/store/store';
import { publicUrl } from '../http/origin';

export const SECRET_PREFIX = 'whsec_';
const MAX_ATTEMPTS = 10;
const TIMEOUT_SECONDS = 10;
const LOCK = 'evaluate alerts';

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

function nameOf({ webhookId, pipelineId, kind }: AlertSubject): string {
  return `${webhookId} ${pipelineId} ${kind}`;
}

/** Queues an alert for each problem that has begun or ended since the last look. False while another process looks. */
export async function evaluateAlerts({ db }: Store): Promise<boolean> {
  const webhooks = (await readWebhooks(db)).filter((webhook) => webhook.enabled);
  if (webhooks.length === 0) return true;
  return db.transaction(async (tx) => {
    // Two evaluators at once could announce a change and its end out of order.
    if (!(await tryLock(tx, LOCK))) return false;
    const firing = new Set((await readFiring(tx)).map(nameOf));
    for (const facts of await readHealthFacts(tx)) {
      for (const webhook of webhooks) {
        const conditions = alertConditions(factsWithoutRowData(facts), webhook);
        for (const kind of new Set(webhook.kinds)) {
          const subject = { webhookId: webhook.id, pipelineId: facts.id, kind };
          const [condition, told] = [conditions[kind], firing.has(nameOf(subject))];
          if (typeof condition === 'object' && !told) await announce(tx, subject, facts, condition.wrong);
          if (condition === 'well' && told) await announce(tx, subject, facts);
        }
      }
    }
    return true;
  });
}

/** Ends each alert that is firing for a pipeline. It belongs in the transaction that deletes it, before the delete. */
export async function closeAlerts(tx: Db, { id, name }: { id: string; name: string }): Promise<void> {
  // An evaluator that is at work could otherwise fire one more, which nothing would end.
  await waitForLock(tx, LOCK);
  for (const { webhookId, kind } of (await readFiring(tx)).filter(({ pipelineId }) => pipelineId === id)) {
    const [message, at] = ['Closed: the pipeline was deleted.', new Date().toISOString()];
    await insertDelivery(tx, webhookId, { event: 'recovered', kind, pipeline: { id, name }, message, at });
  }
}

/** Without a problem, announces the recovery. */
async function announce(db: Db, subject: AlertSubject, facts: PipelineFacts, problem?: string): Promise<void> {
  const site = publicUrl();
  await setFiring(db, subject, problem !== undefined);
  await insertDelivery(db, subject.webhookId, {
    event: problem === undefined ? 'recovered' : 'firing',
    kind: subject.kind,
    pipeline: { id: facts.id, name: facts.definition.name },
    message: problem ?? RECOVERY_MESSAGES[subject.kind],
    url: site && new URL(`/pipelines/${facts.id}`, site).href,
    at: facts.now.toISOString(),
  });
}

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
