import { z } from 'zod';

/** Each role may do all that the ones before it may. */
export const ROLES = ['viewer', 'editor', 'admin'] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  viewer: 'Viewers see status and history, but no row data',
  editor: 'Editors edit and run pipelines, and see row data',
  admin: 'Admins can do everything, and manage connections, users and keys',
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

export const MIN_PASSWORD_LENGTH = 10;

export const emailSchema = z.string().trim().toLowerCase().max(254).check(z.email('Not an email address'));
export const newPasswordSchema = z.string().min(MIN_PASSWORD_LENGTH).max(128);

/** What a one-time link is for: the first admin, a new user, or a user who has lost their password. */
export const LINK_KINDS = ['setup', 'invitation', 'reset'] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

/** Where to go after a sign-in: the page that asked for it, provided that it is one of ours. */
export function pageAfterSignIn(next: string | null | undefined, origin: string): string {
  const url = next && URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.href.startsWith(`${origin}/`) ? url.href : `${origin}/`;
}
