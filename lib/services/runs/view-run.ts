import { eq } from 'drizzle-orm';
import { hasRole } from '@/lib/model/access';
import { IndexloomError, type ErrorReport } from '@/lib/model/errors';
import { withoutRowData } from '@/lib/model/monitoring/run-error';
import { runSummaries, type RunSummary } from '@/lib/store/monitoring/run-summaries';
import { runs } from '@/lib/store/schema/runs';
import type { Context } from '../context';

/** A run or one of its targets, with its error as this actor may see it. */
export function visibleTo<Failing extends { error: ErrorReport | null }>({ actor }: Context, item: Failing): Failing {
  return item.error && !hasRole(actor, 'editor') ? { ...item, error: withoutRowData(item.error) } : item;
}

export async function viewRun(context: Context, id: number): Promise<RunSummary> {
  const [run] = await runSummaries(context.store.db, eq(runs.id, id), 1);
  if (!run) throw new IndexloomError('not_found', `There is no run ${id}. It may have passed out of the history.`);
  return visibleTo(context, run);
}
