import { z } from 'zod';
import { actorSchema, emailSchema, LINK_KINDS, newPasswordSchema, roleSchema } from '../access';
import { endpoint } from './endpoint';

const token = z.string().trim().max(200);
const password = z.string().min(1).max(128);

export const signIn = endpoint({
  method: 'POST',
  path: '/session',
  summary: 'Sign in, which sets the session cookie',
  role: 'public',
  body: z.strictObject({ email: emailSchema, password }),
});

export const startSingleSignOn = endpoint({
  method: 'GET',
  path: '/session/oidc',
  summary: 'Send a browser to the OpenID Connect provider, to sign in',
  description: 'A failure sends it to the sign-in page, which says why. Without a provider, the answer is 404.',
  role: 'public',
  query: z.object({
    next: z.string().optional().describe('The page to show afterwards.'),
    prompt: z.literal('login').optional().describe('Has the provider ask who is signing in, though it may know.'),
  }),
  status: 303,
});

const providerAnswerSchema = z.object({
  state: z.string().optional(),
  code: z.string().optional(),
  iss: z.string().optional(),
  error: z.string().optional(),
});
export type ProviderAnswer = z.infer<typeof providerAnswerSchema>;

export const finishSingleSignOn = endpoint({
  method: 'GET',
  path: '/session/oidc/callback',
  summary: "Take the provider's answer, and set the session cookie",
  description: 'This is the redirect URI to register with the provider.',
  role: 'public',
  query: providerAnswerSchema,
  status: 303,
});

export const getSession = endpoint({
  method: 'GET',
  path: '/session',
  summary: 'Say who is asking, and in which role',
  role: 'viewer',
  response: actorSchema,
});

export const signOut = endpoint({ method: 'DELETE', path: '/session', summary: 'Sign out', role: 'viewer' });

export const getPasswordStatus = endpoint({
  method: 'GET',
  path: '/session/password',
  summary: 'Say whether you have a password; a user who joined by single sign-on has none',
  role: 'viewer',
  response: z.object({ isSet: z.boolean() }),
});

export const changePassword = endpoint({
  method: 'PUT',
  path: '/session/password',
  summary: 'Change your own password, which ends your other sessions',
  role: 'viewer',
  body: z.strictObject({ currentPassword: password, newPassword: newPasswordSchema }),
});

export const inspectLink = endpoint({
  method: 'POST',
  path: '/links/inspect',
  summary: 'Say what a one-time link is for, without using it up',
  role: 'public',
  body: z.strictObject({ token }),
  response: z.object({ kind: z.enum(LINK_KINDS), email: z.string().nullable(), role: roleSchema }),
});

export const redeemLink = endpoint({
  method: 'POST',
  path: '/links/redeem',
  summary: 'Use a one-time link to choose a password, and sign in',
  description: 'Only the setup link takes `email`; the others were made for an address.',
  role: 'public',
  body: z.strictObject({ token, email: emailSchema.optional(), password: newPasswordSchema }),
});
