import { eq } from 'drizzle-orm';
import type { NewKey } from '@/lib/model/api/access';
import { IndexloomError } from '@/lib/model/errors';
import { apiKeys } from '@/lib/store/schema/access';
import { refuseTakenName } from '@/lib/store/unique-name';
import { atomically, audit, requireRole, type Context } from '../context';
import { newToken } from './token';

type ApiKey = typeof apiKeys.$inferSelect;

export async function listKeys(context: Context): Promise<ApiKey[]> {
  requireRole(context, 'admin');
  return context.store.db.select().from(apiKeys).orderBy(apiKeys.name);
}

export async function createKey(caller: Context, wanted: NewKey): Promise<ApiKey & { key: string }> {
  requireRole(caller, 'admin');
  const { name, role, expiresInDays } = wanted;
  const { token, tokenHash } = newToken('ilk_');
  const expiresAt = expiresInDays ? new Date(Date.now() + expiresInDays * 86_400_000) : null;
  return atomically(caller, async (context) => {
    const [row] = await context.store.db
      .insert(apiKeys)
      .values({ name, role, tokenHash, prefix: token.slice(0, 10), expiresAt, createdBy: context.actor.name })
      .returning()
      .catch(refuseTakenName('key', name));
    await audit(context, 'key.create', row!, `as ${role}`);
    return { ...row!, key: token };
  });
}

export async function revokeKey(caller: Context, id: string): Promise<void> {
  requireRole(caller, 'admin');
  await atomically(caller, async (context) => {
    const [row] = await context.store.db.delete(apiKeys).where(eq(apiKeys.id, id)).returning();
    if (!row) throw new IndexloomError('not_found', 'That key does not exist, or has been revoked.');
    await audit(context, 'key.revoke', row);
  });
}
