import { and, desc, eq, sql } from 'drizzle-orm';
import { alertBody, type Alert } from '@/lib/model/monitoring/alert';
import { alertDeliveries, firingAlerts } from '../schema/monitoring';
import { fromNow } from '../sql';
import type { Db } from '../store';

const LISTED_DELIVERIES = 5;
const ATTEMPTS_AT_ONCE = 50;
/** Far longer than an attempt may take. */
const LEASE_MS = 60_000;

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

/** With `leased`, the caller makes the attempt itself. */
export async function insertDelivery(
  db: Db,
  webhookId: string,
  alert: Alert,
  { leased = false } = {},
): Promise<Delivery> {
  const subject = alert.pipeline ? `${alert.pipeline.id} ${alert.kind}` : alert.event;
  const summary = alert.pipeline ? `${alert.pipeline.name}: ${alert.message}` : alert.message;
  const { status, webhookId: receiver, subject: about } = alertDeliveries;
  await db
    .update(alertDeliveries)
    .set({ status: 'superseded' })
    .where(and(eq(receiver, webhookId), eq(about, subject), eq(status, 'pending')));
  const [delivery] = await db
    .insert(alertDeliveries)
    .values({ webhookId, subject, summary, body: alertBody(alert), leasedUntil: leased ? fromNow(LEASE_MS) : null })
    .returning();
  return delivery!;
}

/** Gives each to one caller only. One waits while older news of its subject is on its way, so as not to overtake it. */
export function claimDueDeliveries(db: Db): Promise<Delivery[]> {
  const due = sql`
    select id from ${alertDeliveries} due
    where status = 'pending' and next_attempt_at <= now() and (leased_until is null or leased_until < now())
      and not exists (
        select from ${alertDeliveries} older
        where older.webhook_id = due.webhook_id and older.subject = due.subject and older.id < due.id
          and older.leased_until >= now())
    order by id limit ${ATTEMPTS_AT_ONCE} for update skip locked`;
  return db
    .update(alertDeliveries)
    .set({ leasedUntil: fromNow(LEASE_MS) })
    .where(sql`id = any(array(${due}))`)
    .returning();
}

export async function recordAttempt(
  db: Db,
  id: number,
  { status, error }: Pick<Delivery, 'status' | 'error'>,
  retryAfterMs = 0,
): Promise<void> {
  // Left alone while it is still to be tried, since a newer alert may have superseded it meanwhile.
  const change = { error, attempts: sql`attempts + 1`, status: status === 'pending' ? undefined : status };
  const timing = { leasedUntil: null, nextAttemptAt: fromNow(retryAfterMs) };
  await db
    .update(alertDeliveries)
    .set({ ...change, ...timing })
    .where(eq(alertDeliveries.id, id));
}

export function readLastDeliveries(db: Db, webhookId: string): Promise<Delivery[]> {
  return db
    .select()
    .from(alertDeliveries)
    .where(eq(alertDeliveries.webhookId, webhookId))
    .orderBy(desc(alertDeliveries.id))
    .limit(LISTED_DELIVERIES);
}
