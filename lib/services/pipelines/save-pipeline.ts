import { assertNoErrors } from '@/lib/model/errors';
import { validatePipeline } from '@/lib/model/validation/validate-pipeline';
import { listConnections } from '@/lib/store/connections/connections';
import { savePipeline as saveVersion, type PipelineSave } from '@/lib/store/pipelines/pipelines';
import { atomically, audit, requireRole, type Context } from '../context';
import { assertMayReference } from './assert-may-reference';
import { getPipeline, type PipelineAtNewest } from './get-pipeline';
import { protectOptionSecrets } from './protect-option-secrets';

export type SavedPipeline = PipelineAtNewest & { changed: boolean };

/** Checks what needs no server, so that a pipeline can be saved while its source is down. Without `id`, creates one. */
export async function savePipeline(caller: Context, save: Omit<PipelineSave, 'author'>): Promise<SavedPipeline> {
  requireRole(caller, 'editor');
  const { definition } = save;
  await assertMayReference(caller, definition);
  const connections = await listConnections(caller.store.db);
  assertNoErrors(validatePipeline(definition, new Map(connections.map((row) => [row.name, row.settings.type]))));
  return atomically(caller, async (context) => {
    const stored = await protectOptionSecrets(context, definition, save.id);
    const note = save.note || undefined;
    const { id, version, changed } = await saveVersion(context.store.db, {
      ...save,
      definition: stored,
      note,
      author: context.actor.name,
    });
    const detail = [`version ${version}`, note].filter(Boolean).join(': ');
    if (changed)
      await audit(context, save.id ? 'pipeline.save' : 'pipeline.create', { id, name: definition.name }, detail);
    return { ...(await getPipeline(context, id)), changed };
  });
}

export async function renamePipeline(context: Context, id: string, name: string): Promise<SavedPipeline> {
  const { definition, version } = await getPipeline(context, id);
  const note = `Renamed from "${definition.name}".`;
  return savePipeline(context, { id, definition: { ...definition, name }, baseVersion: version, note });
}
