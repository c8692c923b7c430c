import { eq, inArray } from 'drizzle-orm';
import { apiKeys, auditEvents, links } from '@/lib/store/schema/access';
import type { Db } from '@/lib/store/store';
import { audit, type Context } from '../context';

export type ApiKey = typeof apiKeys.$inferSelect;

/** How a key is named wherever an actor is recorded. */
export function actorNameOf(key: { name: string }): string {
  return `key ${key.name}`;
}

/**
 * The keys that a user or a key has made, itself or through other keys. The audit log is read because it is never
 * pruned, so it still knows the keys in between that have been revoked, and whose names may have been used again.
 */
export async function keysMadeBy(db: Db, maker: { email: string } | { keyId: string }): Promise<ApiKey[]> {
  const births = await db
    .select()
    .from(auditEvents)
    .where(eq(auditEvents.action, 'key.create'))
    .orderBy(auditEvents.id);
  const actors = new Set('email' in maker ? [maker.email] : []);
  const ids: string[] = [];
  for (const { actor, subject, subjectId } of births) {
    const name = actorNameOf({ name: subject });
    const isMade = actors.has(actor);
    if (isMade) ids.push(subjectId!);
    if (isMade || ('keyId' in maker && maker.keyId === subjectId)) actors.add(name);
    else actors.delete(name);
  }
  return db.select().from(apiKeys).where(inArray(apiKeys.id, ids)).orderBy(apiKeys.name);
}

/** Revokes keys, and the links that they made. */
export async function dropKeys(context: Context, keys: ApiKey[], reason?: string): Promise<void> {
  const { db } = context.store;
  for (const key of keys) {
    await db.delete(apiKeys).where(eq(apiKeys.id, key.id));
    await db.delete(links).where(eq(links.createdBy, actorNameOf(key)));
    await audit(context, 'key.revoke', key, reason);
  }
}
