import { and, eq, gt, lte, or, sql } from 'drizzle-orm';
import type { LinkKind } from '@/lib/model/access';
import { IndexloomError } from '@/lib/model/errors';
import { apiKeys, links, users } from '@/lib/store/schema/access';
import { NOW } from '@/lib/store/sql';
import type { Db, Store } from '@/lib/store/store';
import { audit, commandContext, type Context } from '../context';
import { changeAccess } from './change-access';
import { newToken } from './token';

export type Link = typeof links.$inferSelect;

export interface IssuedLink {
  /** From the root of the web app. */
  path: string;
  expiresAt: Date;
}

const DAY_MS = 24 * 3_600_000;
const KINDS: Record<LinkKind, { page: string; lifetimeMs: number }> = {
  setup: { page: '/setup', lifetimeMs: DAY_MS },
  invitation: { page: '/invite', lifetimeMs: 7 * DAY_MS },
  reset: { page: '/reset', lifetimeMs: DAY_MS },
};

/** A link that a key made lasts only as long as that key. A later key of the same name is another key. */
export const isOpenLink = and(
  gt(links.expiresAt, NOW),
  sql`(not starts_with(${links.createdBy}, 'key ') or exists (
    select from ${apiKeys} where 'key ' || ${apiKeys.name} = ${links.createdBy}
      and ${apiKeys.createdAt} <= ${links.createdAt} and coalesce(${apiKeys.expiresAt} > ${NOW}, true)))`,
);

/** Takes the place of any link of this kind for the same address, given that the caller holds `lockAccess`. */
export async function createLink(
  db: Db,
  link: Pick<Link, 'kind' | 'email' | 'role' | 'createdBy'>,
): Promise<IssuedLink> {
  const { page, lifetimeMs } = KINDS[link.kind];
  const replaced = link.email === null ? undefined : and(eq(links.kind, link.kind), eq(links.email, link.email));
  await db.delete(links).where(or(lte(links.expiresAt, NOW), replaced));
  const { token, tokenHash } = newToken();
  const expiresAt = new Date(Date.now() + lifetimeMs);
  await db.insert(links).values({ ...link, tokenHash, expiresAt });
  return { path: `${page}?token=${token}`, expiresAt };
}

export async function needsSetup({ db }: Store): Promise<boolean> {
  return (await db.$count(users)) === 0;
}

/** The path at which the first admin is created, while there is none. Each process that starts prints its own. */
export async function createSetupLink(store: Store): Promise<string | undefined> {
  if (!(await needsSetup(store))) return undefined;
  const createdBy = commandContext(store).actor.name;
  return (await createLink(store.db, { kind: 'setup', email: null, role: 'admin', createdBy })).path;
}

/** The old password works until the link is used. */
export async function createResetLink(caller: Context, who: { id: string } | { email: string }): Promise<IssuedLink> {
  return changeAccess(caller, async (context) => {
    const { db } = context.store;
    const condition = 'id' in who ? eq(users.id, who.id) : eq(users.email, who.email.trim().toLowerCase());
    const [user] = await db.select().from(users).where(condition);
    if (!user) throw new IndexloomError('not_found', `There is no user ${'id' in who ? who.id : who.email}.`);
    await audit(context, 'user.create_reset_link', user);
    return createLink(db, { kind: 'reset', email: user.email, role: user.role, createdBy: context.actor.name });
  });
}
