import { bigserial, boolean, index, integer, text, uuid } from 'drizzle-orm/pg-core';
import { LINK_KINDS, ROLES } from '@/lib/model/access';
import { app, moment, now } from './namespace';

const id = () => uuid().primaryKey().defaultRandom();
const role = () => text({ enum: ROLES }).notNull();

// better-auth reads and writes the first three tables, and fixes the names of their columns.
export const users = app.table('users', {
  id: id(),
  name: text().notNull(),
  email: text().notNull().unique(),
  emailVerified: boolean().notNull().default(false),
  image: text(),
  role: role(),
  createdAt: now(),
  updatedAt: now(),
});

const userId = () =>
  uuid()
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' });

export const sessions = app.table(
  'sessions',
  {
    id: id(),
    userId: userId(),
    /** Useless without the signature in the cookie, which takes the app's secret. */
    token: text().notNull().unique(),
    ipAddress: text(),
    userAgent: text(),
    expiresAt: moment().notNull(),
    createdAt: now(),
    updatedAt: now(),
  },
  (table) => [index().on(table.userId)],
);

export const accounts = app.table(
  'accounts',
  {
    id: id(),
    userId: userId(),
    accountId: text().notNull(),
    providerId: text().notNull(),
    /** A salted scrypt hash. */
    password: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    scope: text(),
    accessTokenExpiresAt: moment(),
    refreshTokenExpiresAt: moment(),
    createdAt: now(),
    updatedAt: now(),
  },
  (table) => [index().on(table.userId)],
);

/** One-time links that let their holder choose a password. */
export const links = app.table('links', {
  id: id(),
  kind: text({ enum: LINK_KINDS }).notNull(),
  tokenHash: text().notNull().unique(),
  /** Null for `setup`, where the first admin gives it. */
  email: text(),
  role: role(),
  createdBy: text().notNull(),
  createdAt: now(),
  expiresAt: moment().notNull(),
});

export const apiKeys = app.table('api_keys', {
  id: id(),
  name: text().notNull().unique(),
  role: role(),
  /** The first characters of the key, to recognise it by. */
  prefix: text().notNull(),
  tokenHash: text().notNull().unique(),
  createdBy: text().notNull(),
  createdAt: now(),
  lastUsedAt: moment(),
  expiresAt: moment(),
});

/** Password guesses in the present window. In the database, so that all web processes share the count. */
export const signInAttempts = app.table('sign_in_attempts', {
  scope: text().primaryKey(),
  count: integer().notNull(),
  resetAt: moment().notNull(),
});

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
