import { and, eq, isNull } from 'drizzle-orm';
import { overridesChangedByRename } from '@/lib/model/connections/resolve';
import { renameConnections } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import type { StoredConnection } from '@/lib/store/connections/connections';
import type { ConnectionUse } from '@/lib/store/connections/usage';
import { renameDestination } from '@/lib/store/generations/generations';
import { getPipeline, loadVersion, savePipeline } from '@/lib/store/pipelines/pipelines';
import { runs } from '@/lib/store/schema/runs';
import type { Db } from '@/lib/store/store';
import type { Context } from '../context';

/** Gives each pipeline that uses a renamed connection a version with the new name, and with its indexes where they were. */
export async function followRename(
  { store: { db }, actor }: Context,
  connection: StoredConnection,
  name: string,
  users: ConnectionUse[],
): Promise<void> {
  if (users.length > 0) assertOverridesFollow(connection.name, name);
  for (const user of users) {
    await getPipeline(db, user.id, { lock: true });
    if (connection.settings.type !== 'postgres') await followDestination(db, user, connection.name, name);
    const { definition, connectionIds } = await loadVersion(db, user.id);
    if (connectionIds[connection.name] !== connection.id) continue;
    await savePipeline(db, {
      id: user.id,
      definition: renameConnections(definition, new Map([[connection.name, name]])),
      author: actor.name,
      note: `The connection "${connection.name}" was renamed to "${name}".`,
    });
  }
}

/** Override variables go by the name, so a rename alone could lead the pipelines to another server or index. */
function assertOverridesFollow(from: string, to: string): void {
  const changed = overridesChangedByRename(from, to, process.env);
  if (changed.length === 0) return;
  const pairs = changed.map((pair) => pair.join(' and ')).join('; ');
  throw new IndexloomError('connection_in_use', `Renaming "${from}" would change the variables that override it.`, {
    remedy: `First give these the same value, in every process: ${pairs}.`,
  });
}

/** Runs record a destination by its name, so none may be at work while that changes. */
async function followDestination(db: Db, pipeline: ConnectionUse, from: string, to: string): Promise<void> {
  if (await db.$count(runs, and(eq(runs.pipelineId, pipeline.id), isNull(runs.finishedAt)))) {
    throw new IndexloomError('connection_in_use', `The pipeline "${pipeline.name}" is at work on "${from}".`, {
      remedy: 'Rename it once that run has finished or been stopped.',
    });
  }
  await renameDestination(db, pipeline.id, from, to);
}
