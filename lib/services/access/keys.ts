import { eq } from 'drizzle-orm';
import type { NewKey } from '@/lib/model/api/access';
import { IndexloomError } from '@/lib/model/errors';
import { apiKeys, users } from '@/lib/store/schema/access';
import { refuseTakenName } from '@/lib/store/unique-name';
import { audit, requireRole, type Context } from '../context';
import { changeAccess } from './change-access';
import { dropKeys, keysMadeBy, type ApiKey } from './key-lineage';
import { newToken } from './token';

/** `madeBy` is the id of a user or of a key. */
export async function listKeys(context: Context, { madeBy }: { madeBy?: string } = {}): Promise<ApiKey[]> {
  requireRole(context, 'admin');
  const { db } = context.store;
  if (madeBy === undefined) return db.select().from(apiKeys).orderBy(apiKeys.name);
  const [user] = await db.select().from(users).where(eq(users.id, madeBy));
  return keysMadeBy(db, user ?? { keyId: madeBy });
}

export async function createKey(caller: Context, wanted: NewKey): Promise<ApiKey & { key: string }> {
  const { name, role, expiresInDays } = wanted;
  const { token, tokenHash } = newToken('ilk_');
  const expiresAt = expiresInDays ? new Date(Date.now() + expiresInDays * 86_400_000) : null;
  return changeAccess(caller, async (context) => {
    const [row] = await context.store.db
      .insert(apiKeys)
      .values({ name, role, tokenHash, prefix: token.slice(0, 10), expiresAt, createdBy: context.actor.name })
      .returning()
      .catch(refuseTakenName('key', name));
    await audit(context, 'key.create', row!, `as ${role}`);
    return { ...row!, key: token };
  });
}

/** A key that has leaked may have made others, so those go too. */
export function revokeKey(caller: Context, id: string, { keepKeys = false } = {}): Promise<void> {
  return changeAccess(caller, async (context) => {
    const { db } = context.store;
    const [key] = await db.select().from(apiKeys).where(eq(apiKeys.id, id));
    if (!key) throw new IndexloomError('not_found', 'That key does not exist, or has been revoked.');
    const made = keepKeys ? [] : await keysMadeBy(db, { keyId: id });
    await dropKeys(context, [key]);
    // A key that retires the one that made it is a rotation.
    await dropKeys(
      context,
      made.filter(({ id }) => id !== caller.actor.id),
      `with the key ${key.name}`,
    );
  });
}
