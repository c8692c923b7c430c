import type { Applied } from '@/lib/model/api/files';
import { toReport } from '@/lib/model/errors';
import { changesNothing } from '@/lib/model/file/describe-applied';
import { requirePipelineFile, type ValidFile } from '@/lib/model/file/parse';
import { applyVersion, findUnfinishedRun } from '@/lib/store/runs/control';
import { atomically, requireRole, type Context } from '../context';
import { saveFile } from './save-file';

/**
 * Saves a file, and moves live sync to it. A dry run does the same and rolls back, so it meets the same refusals,
 * but for the want of consent: its plan is what the user consents to.
 */
export async function applyFile(
  caller: Context,
  { text, dryRun = false, changeConnections }: { text: string; dryRun?: boolean; changeConnections?: boolean },
): Promise<Applied> {
  requireRole(caller, 'editor');
  const file = requirePipelineFile(text);
  return (dryRun ? rehearse : atomically)(caller, async (context) => {
    const { pipeline, ...saved } = await saveFile(context, file, { changeConnections: changeConnections || dryRun });
    const live = await findUnfinishedRun(context.store.db, pipeline.id, 'live');
    const follows = live && live.request !== 'cancel' && live.version !== pipeline.version;
    if (follows) await applyVersion(context.store.db, live.id);
    const id = dryRun && pipeline.action === 'create' ? undefined : pipeline.id;
    return { dryRun, pipeline: { ...pipeline, id }, ...saved, liveRunId: follows ? live.id : undefined };
  });
}

/** The id of the file's pipeline, if saving the file would change nothing at all. Saves nothing. */
export async function findSaved(caller: Context, file: ValidFile): Promise<string | undefined> {
  try {
    const saved = await rehearse(caller, (context) => saveFile(context, file, { changeConnections: true }));
    return changesNothing(saved) ? saved.pipeline.id : undefined;
  } catch (error) {
    if (toReport(error).code === 'connection_in_use') return undefined;
    throw error;
  }
}

/** Carries an outcome out of the transaction that it undoes. */
class Rehearsal extends Error {
  constructor(readonly outcome: unknown) {
    super();
  }
}

async function rehearse<Result>(caller: Context, work: (context: Context) => Promise<Result>): Promise<Result> {
  try {
    return await atomically(caller, async (context) => Promise.reject(new Rehearsal(await work(context))));
  } catch (error) {
    if (error instanceof Rehearsal) return error.outcome as Result;
    throw error;
  }
}
