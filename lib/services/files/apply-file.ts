import type { Applied } from '@/lib/model/api/files';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { applyVersion, findUnfinishedRun } from '@/lib/store/run-control';
import { atomically, requireRole, type Context } from '../context';
import { saveFile } from './save-file';

/** Carries a dry run's outcome out of the transaction that it undoes. */
class Rehearsal extends Error {
  constructor(readonly applied: Applied) {
    super();
  }
}

/** Saves a file, and moves live sync to it. A dry run does the same and rolls back, so it meets the same refusals. */
export async function applyFile(
  caller: Context,
  { text, dryRun = false }: { text: string; dryRun?: boolean },
): Promise<Applied> {
  requireRole(caller, 'editor');
  const file = requirePipelineFile(text);
  try {
    return await atomically(caller, async (context) => {
      const { pipeline, ...saved } = await saveFile(context, file);
      const live = await findUnfinishedRun(context.store.db, pipeline.id, 'live');
      const follows = live && live.request !== 'cancel' && live.version !== pipeline.version;
      if (follows) await applyVersion(context.store.db, live.id);
      const id = dryRun && pipeline.action === 'create' ? undefined : pipeline.id;
      const applied = { dryRun, pipeline: { ...pipeline, id }, ...saved, liveRunId: follows ? live.id : undefined };
      if (dryRun) throw new Rehearsal(applied);
      return applied;
    });
  } catch (error) {
    if (error instanceof Rehearsal) return error.applied;
    throw error;
  }
}
