import { hasRole } from '@/lib/model/access';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import { readEvents, type RunEvent } from '@/lib/store/monitoring/run-history';
import { getRun } from '@/lib/store/run-control';
import { requireRole, type Context } from '../context';

export async function listRunEvents(context: Context, runId: number, query: PageQuery): Promise<Page<RunEvent>> {
  requireRole(context, 'viewer');
  await getRun(context.store.db, runId);
  const events = (await readEvents(context.store.db, runId, query)).map((event) => ({
    ...event,
    message: (hasRole(context.actor, 'editor') && event.detail) || event.message,
    detail: null,
  }));
  return toPage(events, query.limit, (event) => event.id);
}
