import { z } from 'zod';
import { emailSchema, roleSchema } from '../access';
import { label } from '../definition/primitives';
import { endpoint, timestamp, uuidParams } from './endpoint';
import { pageOf, pageQuery } from './page';

const granted = z.object({ id: z.uuid(), role: roleSchema, createdAt: timestamp });
const userSchema = granted.extend({ email: z.string() });
const invitationSchema = granted.extend({ email: z.string().nullable(), createdBy: z.string(), expiresAt: timestamp });
const linkSchema = z.object({ url: z.string().describe('Shown only here.'), expiresAt: timestamp });

const keySchema = granted.extend({
  name: z.string(),
  prefix: z.string(),
  createdBy: z.string(),
  lastUsedAt: timestamp.nullable(),
  expiresAt: timestamp.nullable(),
});

const keysOutcomeSchema = z.object({ revokedKeys: z.array(keySchema), keptKeys: z.array(keySchema) });
const KEEP_KEYS = 'Leaves the API keys that they made working.';
const keepKeysQuery = z.object({ keepKeys: z.stringbool().default(false).describe(KEEP_KEYS) });

const newKeySchema = z.strictObject({
  name: label,
  role: roleSchema,
  expiresInDays: z.int().positive().max(3650).optional(),
});
export type NewKey = z.infer<typeof newKeySchema>;

export const listUsers = endpoint({
  method: 'GET',
  path: '/users',
  summary: 'List the users',
  role: 'admin',
  response: z.object({ items: z.array(userSchema) }),
});

export const changeRole = endpoint({
  method: 'PATCH',
  path: '/users/{id}',
  summary: "Change a user's role",
  description: 'Demoting an admin ends the links that they made, and revokes the API keys that they made.',
  role: 'admin',
  params: uuidParams,
  body: z.strictObject({ role: roleSchema, keepKeys: z.boolean().optional().describe(KEEP_KEYS) }),
  response: userSchema.extend(keysOutcomeSchema.shape),
});

export const removeUser = endpoint({
  method: 'DELETE',
  path: '/users/{id}',
  summary: 'Remove a user, which signs them out',
  description: 'Ends the links that they made, and revokes the API keys that they made, also through other keys.',
  role: 'admin',
  params: uuidParams,
  query: keepKeysQuery,
  response: keysOutcomeSchema,
});

export const createResetLink = endpoint({
  method: 'POST',
  path: '/users/{id}/reset-link',
  summary: 'Make a link with which a user chooses a new password',
  role: 'admin',
  params: uuidParams,
  response: linkSchema,
  status: 201,
});

export const listInvitations = endpoint({
  method: 'GET',
  path: '/invitations',
  summary: 'List the invitations that are still open',
  role: 'admin',
  response: z.object({ items: z.array(invitationSchema) }),
});

export const inviteUser = endpoint({
  method: 'POST',
  path: '/invitations',
  summary: 'Make an invitation link, in place of any earlier one for that address',
  role: 'admin',
  body: z.strictObject({ email: emailSchema, role: roleSchema }),
  response: linkSchema,
  status: 201,
});

export const revokeInvitation = endpoint({
  method: 'DELETE',
  path: '/invitations/{id}',
  summary: 'Revoke an invitation',
  role: 'admin',
  params: uuidParams,
});

export const listKeys = endpoint({
  method: 'GET',
  path: '/keys',
  summary: 'List the API keys',
  role: 'admin',
  query: z.object({
    madeBy: z.uuid().optional().describe('Only those that this user or key made, also through other keys.'),
  }),
  response: z.object({ items: z.array(keySchema) }),
});

export const createKey = endpoint({
  method: 'POST',
  path: '/keys',
  summary: 'Create an API key',
  role: 'admin',
  body: newKeySchema,
  response: keySchema.extend({ key: z.string().describe('Shown only here.') }),
  status: 201,
});

export const revokeKey = endpoint({
  method: 'DELETE',
  path: '/keys/{id}',
  summary: 'Revoke an API key',
  description: 'Ends the links that it made, and revokes the keys that it made, but for the one that asks.',
  role: 'admin',
  params: uuidParams,
  query: keepKeysQuery,
});

const auditQuery = pageQuery.extend({
  search: z.string().trim().max(255).optional().describe('Part of an actor, an action, a subject or a detail.'),
});
export type AuditQuery = z.output<typeof auditQuery>;

export const listAuditEvents = endpoint({
  method: 'GET',
  path: '/audit-events',
  summary: 'List who changed what, newest first',
  role: 'admin',
  query: auditQuery,
  response: pageOf(
    z.object({
      id: z.int(),
      at: timestamp,
      actor: z.string(),
      action: z.string(),
      subject: z.string(),
      subjectId: z.string().nullable(),
      detail: z.string().nullable(),
    }),
  ),
});
