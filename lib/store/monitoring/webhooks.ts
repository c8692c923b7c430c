import { and, eq, notInArray } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import type { WebhookUpdate } from '@/lib/model/api/alerts';
import type { WebhookInput } from '@/lib/model/monitoring/alert';
import { encrypt } from '../encryption';
import { firingAlerts, webhooks } from '../schema/monitoring';
import type { Db, Store } from '../store';
import { refuseTakenName } from '../unique-name';

export type Webhook = typeof webhooks.$inferSelect;

export function readWebhooks(db: Db): Promise<Webhook[]> {
  return db.select().from(webhooks).orderBy(webhooks.name);
}

export async function findWebhook(db: Db, id: string): Promise<Webhook | undefined> {
  const [webhook] = await db.select().from(webhooks).where(eq(webhooks.id, id));
  return webhook;
}

export async function getWebhook(db: Db, id: string): Promise<Webhook> {
  return found([await findWebhook(db, id)]);
}

export async function insertWebhook(store: Store, { url, ...input }: WebhookInput, secret: string): Promise<Webhook> {
  const values = { ...input, ...sealUrl(store, url), sealedSecret: encrypt(store.secret, secret) };
  return found(
    await store.db.insert(webhooks).values(values).returning().catch(refuseTakenName('webhook', input.name)),
  );
}

export async function replaceWebhook(store: Store, id: string, { url, ...input }: WebhookUpdate): Promise<Webhook> {
  // A receiver that is new, or has stopped listening, must be told afresh of whatever is still wrong.
  const stillTold = url === undefined && input.enabled ? input.kinds : [];
  await store.db
    .delete(firingAlerts)
    .where(and(eq(firingAlerts.webhookId, id), notInArray(firingAlerts.kind, stillTold)));
  const change = { ...input, ...(url !== undefined && sealUrl(store, url)) };
  const update = store.db.update(webhooks).set(change).where(eq(webhooks.id, id)).returning();
  return found(await update.catch(refuseTakenName('webhook', input.name)));
}

export async function removeWebhook(db: Db, id: string): Promise<Webhook> {
  return found(await db.delete(webhooks).where(eq(webhooks.id, id)).returning());
}

function sealUrl({ secret }: Store, url: string): Pick<Webhook, 'host' | 'sealedUrl'> {
  return { host: new URL(url).host, sealedUrl: encrypt(secret, url) };
}

function found([webhook]: (Webhook | undefined)[]): Webhook {
  if (!webhook) throw new IndexloomError('not_found', 'That webhook does not exist, or has been deleted.');
  return webhook;
}
