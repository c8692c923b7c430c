import { betterAuth, type Auth, type BetterAuthOptions } from 'better-auth';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { accounts, sessions, users } from '@/lib/store/schema/access';
import type { Store } from '@/lib/store/store';
import { publicUrl } from '../http/origin';

const SESSION_SECONDS = 14 * 24 * 3600;

const instances = new WeakMap<Store, Auth>();

/**
 * better-auth keeps sessions, signs their cookies and checks passwords. Its own HTTP routes are not mounted, so
 * there is no sign-up and no way in but ours, which count every guess.
 */
export function authOf(store: Store): Auth {
  const auth = instances.get(store) ?? betterAuth(optionsFor(store));
  instances.set(store, auth);
  return auth;
}

function optionsFor({ db, secret }: Store): BetterAuthOptions {
  const url = publicUrl();
  return {
    secret,
    baseURL: url?.origin ?? 'http://localhost',
    database: drizzleAdapter(db, { provider: 'pg', schema: { user: users, session: sessions, account: accounts } }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: {
      cookiePrefix: 'indexloom',
      useSecureCookies: url?.protocol === 'https:',
      // There is no table of verifications, since no flow that needs one is used.
      database: { generateId: 'uuid', validateSchema: false },
      ipAddress: { disableIpTracking: true },
    },
    telemetry: { enabled: false },
    // Its log would quote failed queries, with session tokens among their parameters.
    logger: { disabled: true },
  };
}
