import { eq, sql } from 'drizzle-orm';
import type { Actor } from '@/lib/model/access';
import { apiKeys, users } from '@/lib/store/schema/access';
import type { Store } from '@/lib/store/store';
import { authOf } from './auth';
import { actorNameOf } from './key-lineage';
import { hashToken } from './token';

const LAST_USED_PRECISION_MS = 60_000;

/** Who sent a request. The role is read each time, so that a change or a revocation holds at once. */
export async function identify(store: Store, headers: Headers): Promise<Actor | undefined> {
  const key = /^bearer\s+(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  // A proxy in front may add a bearer token of its own, so the cookie still counts.
  return (key ? await identifyKey(store, key) : undefined) ?? identifyUser(store, headers);
}

async function identifyUser(store: Store, headers: Headers): Promise<Actor | undefined> {
  const session = await authOf(store)
    .api.getSession({ headers })
    .catch(async (error: unknown) => {
      // better-auth hides why it failed. If the database is away, this says so.
      await store.db.execute(sql`select`);
      throw error;
    });
  if (!session) return undefined;
  const [user] = await store.db.select().from(users).where(eq(users.id, session.user.id));
  return user && { kind: 'user', id: user.id, name: user.email, role: user.role };
}

async function identifyKey({ db }: Store, token: string): Promise<Actor | undefined> {
  const [key] = await db
    .select()
    .from(apiKeys)
    .where(eq(apiKeys.tokenHash, hashToken(token)));
  const now = new Date();
  if (!key || (key.expiresAt && key.expiresAt <= now)) return undefined;
  if (now.getTime() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
    await db.update(apiKeys).set({ lastUsedAt: now }).where(eq(apiKeys.id, key.id));
  }
  return { kind: 'key', id: key.id, name: actorNameOf(key), role: key.role };
}
