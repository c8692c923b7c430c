import { renameConnections, type Pipeline } from '@/lib/model/definition/pipeline';
import { listConnections } from '@/lib/store/connections/connections';
import type { Context } from '../context';
import { getPipeline } from './get-pipeline';
import { savePipeline, type SavedPipeline } from './save-pipeline';
import { getVersion, type VersionAddress } from './versions';

export async function restoreVersion(
  context: Context,
  from: VersionAddress,
  baseVersion?: number,
): Promise<SavedPipeline> {
  const { id, version } = from;
  const { comments } = await getVersion(context, from);
  const definition = await definitionToday(context, id, version);
  return savePipeline(context, { id, definition, comments, baseVersion, note: `Restored version ${version}.` });
}

/** A version's definition, with the names that the pipeline and its connections have now. */
export async function definitionToday(context: Context, id: string, version: number): Promise<Pipeline> {
  const { name } = await getPipeline(context, id);
  const { definition, connectionIds } = await getVersion(context, { id, version });
  const nameById = new Map((await listConnections(context.store.db)).map((row) => [row.id, row.name]));
  const newNames = new Map(Object.entries(connectionIds).map(([old, key]) => [old, nameById.get(key) ?? old]));
  return { ...renameConnections(definition, newNames), name };
}
