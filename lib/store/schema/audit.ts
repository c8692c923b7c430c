import { bigserial, index, text } from 'drizzle-orm/pg-core';
import { app, now } from './namespace';

/** Holds names and no foreign keys, since an entry outlives its actor and its subject. */
export const auditEvents = app.table(
  'audit_events',
  {
    id: bigserial({ mode: 'number' }).primaryKey(),
    at: now(),
    actor: text().notNull(),
    /** An entity and a verb, such as `pipeline.save`. */
    action: text().notNull(),
    subject: text().notNull(),
    subjectId: text(),
    detail: text(),
  },
  (table) => [index().on(table.subjectId, table.id)],
);
