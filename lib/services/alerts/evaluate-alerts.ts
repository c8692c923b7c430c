import { alertConditions, RECOVERY_MESSAGES } from '@/lib/model/monitoring/alert-conditions';
import { factsWithoutRowData } from '@/lib/model/monitoring/run-error';
import { insertDelivery, queueDelivery, readFiring, setFiring } from '@/lib/store/monitoring/alert-deliveries';
import type { AlertSubject } from '@/lib/store/monitoring/alert-deliveries';
import { readHealthFacts, type PipelineFacts } from '@/lib/store/monitoring/health-facts';
import { tryLock } from '@/lib/store/monitoring/try-lock';
import { readWebhooks } from '@/lib/store/monitoring/webhooks';
import type { Db, Store } from '@/lib/store/store';
import { publicUrl } from '../http/origin';

function nameOf({ webhookId, pipelineId, kind }: AlertSubject): string {
  return `${webhookId} ${pipelineId} ${kind}`;
}

/** Queues an alert for each problem that has begun or ended since the last look. Safe on many workers at once. */
export async function evaluateAlerts({ db }: Store): Promise<void> {
  const webhooks = (await readWebhooks(db)).filter((webhook) => webhook.enabled);
  if (webhooks.length === 0) return;
  await db.transaction(async (tx) => {
    // Two evaluators at once could announce a change and its end out of order.
    if (!(await tryLock(tx, 'evaluate alerts'))) return;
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
  });
}

/** Without a problem, announces the recovery. */
async function announce(db: Db, subject: AlertSubject, facts: PipelineFacts, problem?: string): Promise<void> {
  const site = publicUrl();
  await setFiring(db, subject, problem !== undefined);
  const delivery = await insertDelivery(db, subject.webhookId, {
    event: problem === undefined ? 'recovered' : 'firing',
    kind: subject.kind,
    pipeline: { id: facts.id, name: facts.definition.name },
    message: problem ?? RECOVERY_MESSAGES[subject.kind],
    url: site && new URL(`/pipelines/${facts.id}`, site).href,
    at: facts.now.toISOString(),
  });
  await queueDelivery(db, delivery.id);
}
