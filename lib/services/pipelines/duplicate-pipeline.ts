import { snakeCase } from 'es-toolkit';
import type { Context } from '../context';
import { getPipeline } from './get-pipeline';
import { savePipeline, type SavedPipeline } from './save-pipeline';

/** Two pipelines cannot own one index, so the copy's indexes are named after the copy. */
export async function duplicatePipeline(context: Context, id: string, name: string): Promise<SavedPipeline> {
  const { definition, version } = await getPipeline(context, id);
  const indexPrefix = snakeCase(name.replace(/[^A-Za-z0-9]/g, ' ')) || 'copy';
  return savePipeline(context, {
    definition: {
      ...definition,
      name,
      destinations: definition.destinations.map(({ adopt, ...destination }) => ({ ...destination, indexPrefix })),
      indexes: definition.indexes.map((entry) => ({ ...entry, index: entry.index && `${indexPrefix}_${entry.index}` })),
    },
    note: `Copied from version ${version} of "${definition.name}".`,
  });
}
