import { pgSchema, timestamp } from 'drizzle-orm/pg-core';

/** Schemas of our own, so that the app can share a database, even with a source. */
export const APP_SCHEMA = 'indexloom';
export const QUEUE_SCHEMA = 'indexloom_queue';

export const app = pgSchema(APP_SCHEMA);

export const moment = () => timestamp({ withTimezone: true });
export const now = () => moment().notNull().defaultNow();
