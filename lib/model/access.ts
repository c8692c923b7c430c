import { z } from 'zod';

/** Each role may do all that the ones before it may. */
export const ROLES = ['viewer', 'editor', 'admin'] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  viewer: 'Sees status and history, but no row data',
  editor: 'Edits and runs pipelines, and sees row data',
  admin: 'Also manages connections, users and API keys',
};

/** Whoever asks for an operation. `name` is what versions, runs and the audit log record. */
export const actorSchema = z.object({
  kind: z.enum(['user', 'key', 'command']),
  id: z.string().optional(),
  name: z.string(),
  role: roleSchema,
});
export type Actor = z.infer<typeof actorSchema>;

export function hasRole(actor: Pick<Actor, 'role'>, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}
