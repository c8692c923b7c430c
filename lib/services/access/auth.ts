import { betterAuth, type Auth, type BetterAuthOptions } from 'better-auth';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { accounts, sessions, users } from '@/lib/store/schema/access';
import type { Store } from '@/lib/store/store';
import { publicUrl } from '../http/origin';
import { redirectFlow } from './redirect-flow';

const SESSION_SECONDS = 14 * 24 * 3600;

type Options = BetterAuthOptions & { plugins: [typeof redirectFlow] };

const instances = new WeakMap<Store, Auth<Options>>();

/**
 * better-auth keeps sessions, signs their cookies and checks passwords. Its own HTTP routes are not mounted, so
 * there is no sign-up and no way in but ours, which count every guess.
 */
export function authOf(store: Store): Auth<Options> {
  const auth = instances.get(store) ?? betterAuth(optionsFor(store));
  instances.set(store, auth);
  return auth;
}

function optionsFor({ db, secret }: Store): Options {
  const url = publicUrl();
  return {
    secret,
    baseURL: url?.origin ?? 'http://localhost',
    database: drizzleAdapter(db, { provider: 'pg', schema: { user: users, session: sessions, account: accounts } }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    // A sign-in that is under way is kept in its browser, so a stranger who starts many adds no rows.
    account: { storeStateStrategy: 'cookie' },
    plugins: [redirectFlow],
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
