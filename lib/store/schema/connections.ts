import { json, text, uuid } from 'drizzle-orm/pg-core';
import type { Connection } from '@/lib/model/connections/connection';
import type { SecretKey } from '@/lib/model/connections/secrets';
import { app, now } from './namespace';

export const connections = app.table('connections', {
  id: uuid().primaryKey().defaultRandom(),
  name: text().notNull().unique(),
  /** The connection without its literal secrets, so safe to show. */
  settings: json().$type<Connection>().notNull(),
  /** Which keys `sealedSecrets` holds. */
  secretKeys: json().$type<SecretKey[]>().notNull(),
  sealedSecrets: text(),
  createdAt: now(),
  updatedAt: now(),
});
