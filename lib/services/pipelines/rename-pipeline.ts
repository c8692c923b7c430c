import type { Context } from '../context';
import { getPipeline } from './get-pipeline';
import { savePipeline, type SavedPipeline } from './save-pipeline';

export async function renamePipeline(context: Context, id: string, name: string): Promise<SavedPipeline> {
  const { definition, version } = await getPipeline(context, id);
  const note = `Renamed from "${definition.name}".`;
  return savePipeline(context, { id, definition: { ...definition, name }, baseVersion: version, note });
}
