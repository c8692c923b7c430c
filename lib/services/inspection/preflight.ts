import type { PreflightCheck } from '@/lib/model/runs/preflight';
import { loadConnection } from '@/lib/store/connections/connections';
import { findStream } from '@/lib/store/generations/streams';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { audit, requireRole, type Context } from '../context';
import { checkMode } from '../live/check-mode';

export async function getPreflight(
  context: Context,
  pipelineId: string,
  mode: 'live' | 'incremental',
): Promise<PreflightCheck[]> {
  return checkMode({ ...(await subjectOf(context, pipelineId)), mode });
}

export async function fixPreflight(context: Context, pipelineId: string): Promise<PreflightCheck[]> {
  const subject = await subjectOf(context, pipelineId);
  // Recorded first, since the source may be changed even if a later statement fails.
  await audit(context, 'preflight.fix', { id: pipelineId, name: subject.pipeline.name }, `In ${subject.source.name}`);
  return checkMode({ ...subject, mode: 'live', fix: true });
}

async function subjectOf(context: Context, pipelineId: string): Promise<Omit<Parameters<typeof checkMode>[0], 'mode'>> {
  requireRole(context, 'editor');
  const { store } = context;
  const { definition, connectionIds } = await loadVersion(store.db, pipelineId);
  const source = await loadConnection(store, connectionIds[definition.source]!);
  return { source, pipeline: definition, stream: await findStream(store.db, pipelineId) };
}
