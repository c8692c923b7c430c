import { text, uuid } from 'drizzle-orm/pg-core';
import { app, now } from './namespace';

/** Secrets that were written in a pipeline's options. Versions and plans hold `{ sealed: id }` in their place. */
export const optionSecrets = app.table('option_secrets', {
  id: uuid().primaryKey(),
  sealedValue: text().notNull(),
  createdAt: now(),
});
