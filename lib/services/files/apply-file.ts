import type { z } from 'zod';
import type { Applied, applyFile as endpoint } from '@/lib/model/api/files';
import type { ChangeReport } from '@/lib/model/api/releases';
import { entryName } from '@/lib/model/definition/pipeline';
import { enabledEntries } from '@/lib/model/definition/variants';
import { toReport } from '@/lib/model/errors';
import { changesNothing } from '@/lib/model/file/describe-applied';
import { requirePipelineFile, type ValidFile } from '@/lib/model/file/parse';
import { applyVersion, findUnfinishedRun } from '@/lib/store/runs/control';
import { atomically, requireRole, type Context } from '../context';
import { changesOf } from '../releases/changes';
import { connectionNames } from './connections';
import { saveFile } from './save-file';
import { storedConnections } from './stored-connections';

/**
 * Saves a file, and moves live sync to it. A dry run does the same and rolls back, so it meets the same refusals,
 * but for the want of consent: its plan is what the user consents to.
 */
export async function applyFile(
  caller: Context,
  { text, dryRun = false, ...options }: z.output<typeof endpoint.body>,
): Promise<Applied> {
  requireRole(caller, 'editor');
  const file = requirePipelineFile(text);
  const { definition, connections, applied } = await (dryRun ? rehearse : atomically)(caller, async (context) => {
    const { pipeline, definition, ...saved } = await saveFile(context, file, {
      ...options,
      changeConnections: options.changeConnections || dryRun,
    });
    const live = await findUnfinishedRun(context.store.db, pipeline.id, 'live');
    const follows = live && live.request !== 'cancel' && live.version !== pipeline.version;
    if (follows) await applyVersion(context.store.db, live.id);
    const id = dryRun && pipeline.action === 'create' ? undefined : pipeline.id;
    const applied: Applied = {
      dryRun,
      pipeline: { ...pipeline, id },
      ...saved,
      liveRunId: follows ? live.id : undefined,
    };
    return { definition, connections: await storedConnections(context.store, connectionNames(definition)), applied };
  });
  if (!dryRun || applied.pipeline.action !== 'update') return applied;
  // After the rehearsal, whose locks must not wait for a source.
  const { indexes, costs } = await changesOf(
    caller.store,
    { pipelineId: applied.pipeline.id, definition, connections },
    {},
  );
  return {
    ...applied,
    documents: indexes,
    costs: applied.costs.map((cost, at) => (cost.work === 'pass' ? costs[at]! : cost)),
  };
}

/** The file is saved and rolled back first, so that it is held to the same rights as when it is applied. */
export async function diffFile(caller: Context, file: ValidFile, all?: boolean): Promise<ChangeReport> {
  const proposal = await rehearse(caller, async (context) => {
    const { pipeline, definition } = await saveFile(context, file, { changeConnections: true });
    const connections = await storedConnections(context.store, connectionNames(definition));
    return { pipelineId: pipeline.action === 'create' ? undefined : pipeline.id, definition, connections };
  });
  return changesOf(caller.store, proposal, { entries: enabledEntries(proposal.definition).map(entryName), all });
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
