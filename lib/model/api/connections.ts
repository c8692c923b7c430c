import { z } from 'zod';
import { connectionSchema, connectionTestSchema } from '../connections/connection';
import { SECRET_KEYS } from '../connections/secrets';
import { label } from '../definition/primitives';
import { endpoint, timestamp, uuidParams } from './endpoint';

const secretKeys = z.array(z.enum(SECRET_KEYS));

const connectionViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  settings: connectionSchema,
  secretKeys: secretKeys.describe('The keys that hold a stored secret, which `settings` leaves out.'),
  usedBy: z.array(z.object({ id: z.uuid(), name: z.string() })),
  updatedAt: timestamp,
});
export type ConnectionView = z.output<typeof connectionViewSchema>;

const newConnectionSchema = z.strictObject({ name: label, settings: connectionSchema });
export type NewConnection = z.infer<typeof newConnectionSchema>;

const connectionEditSchema = newConnectionSchema.extend({ discardSecrets: secretKeys.optional() });
export type ConnectionEdit = z.infer<typeof connectionEditSchema>;

export const listConnections = endpoint({
  method: 'GET',
  path: '/connections',
  summary: 'List the connections, without their secrets',
  role: 'viewer',
  response: z.object({ items: z.array(connectionViewSchema) }),
});

export const createConnection = endpoint({
  method: 'POST',
  path: '/connections',
  summary: 'Add a connection',
  role: 'admin',
  body: newConnectionSchema,
  response: connectionViewSchema,
  status: 201,
});

export const getConnection = endpoint({
  method: 'GET',
  path: '/connections/{id}',
  summary: 'Get a connection, without its secrets',
  role: 'viewer',
  params: uuidParams,
  response: connectionViewSchema,
});

export const updateConnection = endpoint({
  method: 'PUT',
  path: '/connections/{id}',
  summary: 'Change or rename a connection',
  description:
    'A stored secret that is left out stays, unless `discardSecrets` names it, the address changes, or the URL brings a new password.',
  role: 'admin',
  params: uuidParams,
  body: connectionEditSchema,
  response: connectionViewSchema,
});

export const deleteConnection = endpoint({
  method: 'DELETE',
  path: '/connections/{id}',
  summary: 'Delete a connection that no pipeline uses',
  role: 'admin',
  params: uuidParams,
});

export const testConnection = endpoint({
  method: 'POST',
  path: '/connections/{id}/test',
  summary: 'Test a saved connection',
  role: 'editor',
  params: uuidParams,
  response: connectionTestSchema,
});

export const testUnsavedConnection = endpoint({
  method: 'POST',
  path: '/connections/test',
  summary: 'Test settings without saving them',
  description: 'With `id`, they are an edit of that connection, and its secrets are used as a save would use them.',
  role: 'admin',
  body: connectionEditSchema.extend({ id: z.uuid().optional() }),
  response: connectionTestSchema,
});
