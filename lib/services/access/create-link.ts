import { and, eq, gt, lte, or, sql } from 'drizzle-orm';
import type { LinkKind } from '@/lib/model/access';
import { apiKeys, links } from '@/lib/store/schema/access';
import { NOW } from '@/lib/store/sql';
import type { Db } from '@/lib/store/store';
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
