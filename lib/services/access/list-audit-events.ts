import { and, desc, lt, sql } from 'drizzle-orm';
import type { AuditQuery } from '@/lib/model/api/access';
import { toPage, type Page } from '@/lib/model/api/page';
import { auditEvents } from '@/lib/store/schema/access';
import { requireRole, type Context } from '../context';

export async function listAuditEvents(
  context: Context,
  { cursor, limit, search }: AuditQuery,
): Promise<Page<typeof auditEvents.$inferSelect>> {
  requireRole(context, 'admin');
  const { id, actor, action, subject, detail } = auditEvents;
  const matches = sql`strpos(lower(concat_ws(' ', ${actor}, ${action}, ${subject}, ${detail})), lower(${search})) > 0`;
  const rows = await context.store.db
    .select()
    .from(auditEvents)
    .where(and(cursor === undefined ? undefined : lt(id, cursor), search ? matches : undefined))
    .orderBy(desc(id))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.id);
}
