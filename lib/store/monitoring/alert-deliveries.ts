import { and, desc, eq, sql } from 'drizzle-orm';
import { alertBody, type Alert } from '@/lib/model/monitoring/alert';
import { alertDeliveries, firingAlerts } from '../schema/monitoring';
import { QUEUE_SCHEMA } from '../schema/namespace';
import type { Db } from '../store';

const LISTED_DELIVERIES = 5;

export type Delivery = typeof alertDeliveries.$inferSelect;
export type AlertSubject = Omit<typeof firingAlerts.$inferSelect, 'since'>;

export function readFiring(db: Db): Promise<AlertSubject[]> {
  return db.select().from(firingAlerts);
}

export async function setFiring(db: Db, subject: AlertSubject, firing: boolean): Promise<void> {
  const { webhookId, pipelineId, kind } = firingAlerts;
  const same = and(eq(webhookId, subject.webhookId), eq(pipelineId, subject.pipelineId), eq(kind, subject.kind));
  await (firing ? db.insert(firingAlerts).values(subject) : db.delete(firingAlerts).where(same));
}

export async function insertDelivery(db: Db, webhookId: string, alert: Alert): Promise<Delivery> {
  const subject = alert.pipeline ? `${alert.pipeline.id} ${alert.kind}` : alert.event;
  const summary = alert.pipeline ? `${alert.pipeline.name}: ${alert.message}` : alert.message;
  const { status, webhookId: receiver, subject: about } = alertDeliveries;
  await db
    .update(alertDeliveries)
    .set({ status: 'superseded' })
    .where(and(eq(receiver, webhookId), eq(about, subject), eq(status, 'pending')));
  const [delivery] = await db
    .insert(alertDeliveries)
    .values({ webhookId, subject, summary, body: alertBody(alert) })
    .returning();
  return delivery!;
}

/** The queue retries a job that throws, waiting about three times as long after each attempt. */
export async function queueDelivery(db: Db, deliveryId: number): Promise<void> {
  await db.execute(sql`
    select ${sql.identifier(QUEUE_SCHEMA)}.add_job('deliver_alert', json_build_object('deliveryId', ${deliveryId}::bigint))`);
}

export async function findDelivery(db: Db, id: number): Promise<Delivery | undefined> {
  const [delivery] = await db.select().from(alertDeliveries).where(eq(alertDeliveries.id, id));
  return delivery;
}

export async function recordAttempt(
  db: Db,
  id: number,
  { status, error }: Pick<Delivery, 'status' | 'error'>,
): Promise<void> {
  // Left alone while it is still to be tried, since a newer alert may have superseded it meanwhile.
  const change = { error, attempts: sql`attempts + 1`, status: status === 'pending' ? undefined : status };
  await db.update(alertDeliveries).set(change).where(eq(alertDeliveries.id, id));
}

export function readLastDeliveries(db: Db, webhookId: string): Promise<Delivery[]> {
  return db
    .select()
    .from(alertDeliveries)
    .where(eq(alertDeliveries.webhookId, webhookId))
    .orderBy(desc(alertDeliveries.id))
    .limit(LISTED_DELIVERIES);
}
