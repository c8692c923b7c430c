import { sql } from 'drizzle-orm';
import { alertConditions, RECOVERY_MESSAGES } from '@/lib/model/monitoring/alert-conditions';
import { factsWithoutRowData } from '@/lib/model/monitoring/run-error';
import { insertDelivery, readFiring, setFiring } from '@/lib/store/monitoring/alert-deliveries';
import type { AlertSubject } from '@/lib/store/monitoring/alert-deliveries';
import { readHealthFacts, type PipelineFacts } from '@/lib/store/monitoring/health-facts';
import { tryLock, waitForLock } from '@/lib/store/monitoring/try-lock';
import { readWebhooks } from '@/lib/store/monitoring/webhooks';
import type { Db, Store } from '@/lib/store/store';
import { publicUrl } from '../http/origin';

const LOCK = 'evaluate alerts';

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
    // A process that froze here would keep the lock, and so silence all the others.
    await tx.execute(sql`set local idle_in_transaction_session_timeout = '30s'`);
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
