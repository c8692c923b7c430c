import { printPipelineFile } from '@/lib/model/file/print';
import { withReferences } from '@/lib/model/file/secret-references';
import { getConnection, shownConnection } from '@/lib/store/connections/connections';
import { readSchedules } from '@/lib/store/monitoring/schedules';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { requireRole, type Context } from '../context';
import { connectionNames } from './connections';

/** The newest version with the connections that it uses. No secret is decrypted for it. */
export async function exportFile(context: Context, pipelineId: string): Promise<{ text: string; filename: string }> {
  requireRole(context, 'editor');
  const { db } = context.store;
  const { definition, connectionIds, comments } = await loadVersion(db, pipelineId);
  const connections = await Promise.all(
    connectionNames(definition).map(async (name) => {
      const { settings, secretKeys } = shownConnection(await getConnection(db, connectionIds[name]!));
      return [name, withReferences(name, settings, secretKeys)] as const;
    }),
  );
  const schedules = (await readSchedules(db, pipelineId)).map(({ mode, cron, timeZone, enabled }) => ({
    mode,
    cron,
    timeZone,
    ...(!enabled && { enabled }),
  }));
  const pipeline = { ...definition, ...(schedules.length > 0 && { schedules }) };
  const text = printPipelineFile(
    { version: 1, connections: Object.fromEntries(connections), pipeline },
    comments ?? [],
  );
  return { text, filename: `${definition.name}.yaml` };
}
