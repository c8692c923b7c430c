import { renameConnections } from '@/lib/model/definition/pipeline';
import { listConnections } from '@/lib/store/connections/connections';
import type { Context } from '../context';
import { getPipeline } from './get-pipeline';
import { savePipeline, type SavedPipeline } from './save-pipeline';
import { getVersion, type VersionAddress } from './versions';

/** The pipeline keeps its present name, and connections are found by id, since they may have been renamed. */
export async function restoreVersion(
  context: Context,
  from: VersionAddress,
  baseVersion?: number,
): Promise<SavedPipeline> {
  const { id, name } = await getPipeline(context, from.id);
  const { definition, comments, connectionIds } = await getVersion(context, from);
  const nameById = new Map((await listConnections(context.store.db)).map((row) => [row.id, row.name]));
  const newNames = new Map(Object.entries(connectionIds).map(([old, key]) => [old, nameById.get(key) ?? old]));
  return savePipeline(context, {
    id,
    definition: { ...renameConnections(definition, newNames), name },
    comments,
    baseVersion,
    note: `Restored version ${from.version}.`,
  });
}
