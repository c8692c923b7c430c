import { sql } from 'drizzle-orm';
import { bigserial, boolean, index, integer, json, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { ALERT_KINDS, type AlertKind } from '@/lib/model/monitoring/alert';
import { SCHEDULE_MODES } from '@/lib/model/monitoring/schedule';
import { app, moment, now } from './namespace';
import { pipelineId } from './pipelines';

export const schedules = app.table(
  'schedules',
  {
    id: uuid().primaryKey().defaultRandom(),
    pipelineId: pipelineId(),
    mode: text({ enum: SCHEDULE_MODES }).notNull(),
    cron: text().notNull(),
    timeZone: text().notNull(),
    enabled: boolean().notNull(),
    /** The worker that moves this forward is the one that fires the tick. */
    nextAt: moment().notNull(),
    lastTickAt: moment(),
    /** Why the last tick started no run. */
    skipReason: text(),
    createdAt: now(),
  },
  (table) => [index().on(table.pipelineId), index().on(table.nextAt)],
);

export const webhooks = app.table('webhooks', {
  id: uuid().primaryKey().defaultRandom(),
  name: text().notNull().unique(),
  /** All of the URL that may be shown: its path is often the credential. */
  host: text().notNull(),
  sealedUrl: text().notNull(),
  sealedSecret: text().notNull(),
  kinds: json().$type<AlertKind[]>().notNull(),
  lagSeconds: integer().notNull(),
  walMegabytes: integer().notNull(),
  enabled: boolean().notNull(),
  createdAt: now(),
});

const webhookId = () =>
  uuid()
    .notNull()
    .references(() => webhooks.id, { onDelete: 'cascade' });

/** What each webhook has been told is wrong, so that it hears once of a problem and once of its end. */
export const firingAlerts = app.table(
  'firing_alerts',
  { webhookId: webhookId(), pipelineId: pipelineId(), kind: text({ enum: ALERT_KINDS }).notNull(), since: now() },
  (table) => [primaryKey({ columns: [table.webhookId, table.pipelineId, table.kind] })],
);

export const alertDeliveries = app.table(
  'alert_deliveries',
  {
    id: bigserial({ mode: 'number' }).primaryKey(),
    webhookId: webhookId(),
    /** Deliveries about one subject replace each other, so a late retry cannot follow the news of a recovery. */
    subject: text().notNull(),
    summary: text().notNull(),
    body: text().notNull(),
    status: text({ enum: ['pending', 'delivered', 'failed', 'superseded'] })
      .notNull()
      .default('pending'),
    attempts: integer().notNull().default(0),
    error: text(),
    nextAttemptAt: moment().notNull().defaultNow(),
    /** Set while a process makes an attempt. Once it has passed, that process is taken for dead. */
    leasedUntil: moment(),
    createdAt: now(),
  },
  (table) => [
    index().on(table.webhookId, table.id),
    index().on(table.createdAt),
    index()
      .on(table.nextAttemptAt)
      .where(sql`status = 'pending'`),
  ],
);
