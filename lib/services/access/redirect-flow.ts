import { generateGenericState, parseGenericState, type BetterAuthPlugin } from 'better-auth';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { generateRandomString } from 'better-auth/crypto';
import { z } from 'zod';
import { IndexloomError } from '@/lib/model/errors';

const ATTEMPT_MS = 10 * 60_000;

/** The random values that tie a provider's answer to the browser that asked for it. */
export interface Attempt {
  state: string;
  codeVerifier: string;
  nonce: string;
}

/**
 * The steps of a single sign-on that need better-auth's cookies. Its own plugin for OpenID Connect is not used: that
 * asks the provider as it starts, with no time limit, and every password and every session would wait for the answer.
 */
export const redirectFlow = {
  id: 'redirect-flow',
  endpoints: {
    beginAttempt: createAuthEndpoint.serverOnly(
      { method: 'POST', body: z.object({ page: z.string() }) },
      async (context): Promise<Attempt> => {
        const nonce = generateRandomString(32);
        const kept = await generateGenericState(context, {
          callbackURL: context.body.page,
          codeVerifier: generateRandomString(64),
          idTokenNonce: nonce,
          expiresAt: Date.now() + ATTEMPT_MS,
        });
        return { ...kept, nonce };
      },
    ),

    endAttempt: createAuthEndpoint.serverOnly(
      { method: 'POST', body: z.object({ state: z.string() }) },
      async (context): Promise<Attempt & { page: string }> => {
        const { state } = context.body;
        const kept = await parseGenericState(context, state).catch(() => undefined);
        if (!kept?.idTokenNonce) {
          throw new IndexloomError('sign_in_expired', 'This sign-in has expired, or was started somewhere else.', {
            remedy: 'Start it again here, and finish within ten minutes.',
          });
        }
        return { state, codeVerifier: kept.codeVerifier, nonce: kept.idTokenNonce, page: kept.callbackURL };
      },
    ),

    openSession: createAuthEndpoint.serverOnly(
      { method: 'POST', body: z.object({ userId: z.string() }) },
      async (context): Promise<void> => {
        const { internalAdapter } = context.context;
        const user = await internalAdapter.findUserById(context.body.userId);
        if (!user) throw new IndexloomError('not_invited', 'You are no longer a user.');
        await setSessionCookie(context, { user, session: await internalAdapter.createSession(user.id) });
      },
    ),
  },
} satisfies BetterAuthPlugin;
