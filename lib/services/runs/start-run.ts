import type { RunRequest } from '@/lib/model/api/runs';
import { entryName } from '@/lib/model/definition/pipeline';
import { enabledEntries, entriesNamed } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import { runTitle } from '@/lib/model/monitoring/run-modes';
import type { RunOptions } from '@/lib/model/runs/run';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import { getPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import { createRun, findUnfinishedRun, requestRebuild, type Run } from '@/lib/store/runs/control';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { viewRun } from './read-runs';

/** Asked twice, as by a double click, it answers twice with one run. */
export async function startRun(context: Context, pipelineId: string, request: RunRequest): Promise<RunSummary> {
  requireRole(context, 'editor');
  const { mode, version, ...options } = request;
  const name = await nameOfPipelineWith(context, pipelineId, options.index);
  return atomically(context, async (within) => {
    await assertNewest(within.store.db, pipelineId, version);
    const wanted = { pipelineId, mode, options, trigger: 'manual', startedBy: within.actor.name } as const;
    const { run, created } = await createRun(within.store.db, wanted);
    if (created) await audit(within, 'run.start', { id: run.id, name }, describe(run));
    else assertCovers(run, options);
    return viewRun(within, run.id);
  });
}

export async function rebuildIndex(context: Context, pipelineId: string, index?: string): Promise<RunSummary> {
  requireRole(context, 'editor');
  const live = await findUnfinishedRun(context.store.db, pipelineId, 'live');
  if (!live) return startRun(context, pipelineId, { mode: 'full', index });
  const name = await nameOfPipelineWith(context, pipelineId, index, live.version);
  return atomically(context, async (within) => {
    await requestRebuild(within.store.db, live.id, index);
    await audit(within, 'run.rebuild', { id: live.id, name }, index ?? 'Every index');
    return viewRun(within, live.id);
  });
}

/** Holds until the transaction ends, so that what is run is what its starter saw. */
export async function assertNewest(db: Db, pipelineId: string, seen: number | undefined): Promise<void> {
  const { version } = await getPipeline(db, pipelineId, { lock: true });
  if (seen === undefined || seen === version) return;
  throw new IndexloomError(
    'version_conflict',
    `Version ${version} has been saved since version ${seen}, so nothing was run.`,
    {
      remedy: `Look at version ${version}, then run it.`,
    },
  );
}

/** An unfinished run may stand in for a new one only if it does all that the new one was to do. */
export function assertCovers(run: Run, wanted: RunOptions): void {
  const { index, rejectedOnly, rejectionIds } = run.options;
  const sameIndex = index === undefined || index === wanted.index;
  const sameRejections = !rejectionIds || wanted.rejectionIds?.every((id) => rejectionIds.includes(id));
  if (sameIndex && sameRejections && (!rejectedOnly || wanted.rejectedOnly)) return;
  throw new IndexloomError('conflict', `${describe(run)} is still going, and covers something else.`, {
    remedy: 'Wait for it to end, or cancel it.',
  });
}

function describe(run: Run): string {
  return `${runTitle(run)} #${run.id}${run.options.index === undefined ? '' : ` of ${run.options.index}`}`;
}

async function nameOfPipelineWith({ store }: Context, id: string, index?: string, version?: number): Promise<string> {
  const { definition } = await loadVersion(store.db, id, version);
  const names = enabledEntries(definition).map(entryName);
  if (index === undefined || entriesNamed(definition, index).some(({ enabled }) => enabled !== false))
    return definition.name;
  throw new IndexloomError('unknown_index', `${definition.name} has no enabled index called "${index}".`, {
    remedy: `Name one of: ${names.slice(0, 20).join(', ')}.`,
  });
}
