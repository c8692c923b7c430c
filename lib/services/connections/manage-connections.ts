import { and, eq, isNull } from 'drizzle-orm';
import { attempt, omit, union } from 'es-toolkit';
import type { ConnectionEdit, NewConnection } from '@/lib/model/api/connections';
import type { Connection } from '@/lib/model/connections/connection';
import { overridesChangedByRename } from '@/lib/model/connections/resolve';
import { keepSecrets, keptSecretKeys, splitSecrets } from '@/lib/model/connections/secrets';
import { differingKeys } from '@/lib/model/connections/target';
import { renameConnections } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import * as stored from '@/lib/store/connections/connections';
import { connectionUses, usersOf, type ConnectionUse } from '@/lib/store/connections/usage';
import { renameDestination } from '@/lib/store/generations/generations';
import { getPipeline, loadVersion, savePipeline } from '@/lib/store/pipelines/pipelines';
import { connections } from '@/lib/store/schema/connections';
import { runs } from '@/lib/store/schema/runs';
import type { Db, Store } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';

export type UsedConnection = Omit<stored.StoredConnection, 'sealedSecrets'> & { usedBy: ConnectionUse[] };

function withUsers(row: stored.StoredConnection, uses: ConnectionUse[]): UsedConnection {
  return { ...omit(row, ['sealedSecrets']), ...stored.shownConnection(row), usedBy: usersOf(uses, row.id) };
}

export async function listConnections(context: Context): Promise<UsedConnection[]> {
  requireRole(context, 'viewer');
  const uses = await connectionUses(context.store.db);
  return (await stored.listConnections(context.store.db)).map((row) => withUsers(row, uses));
}

export async function getConnection(context: Context, id: string): Promise<UsedConnection> {
  requireRole(context, 'viewer');
  return withUsers(await stored.getConnection(context.store.db, id), await connectionUses(context.store.db));
}

export async function createConnection(caller: Context, { name, settings }: NewConnection): Promise<UsedConnection> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const row = await stored.saveConnection(context.store, { name, connection: settings });
    await audit(context, 'connection.create', row, settings.type);
    return getConnection(context, row.id);
  });
}

export async function updateConnection(caller: Context, id: string, edit: ConnectionEdit): Promise<UsedConnection> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const { store } = context;
    const before = await stored.getConnection(store.db, id, { lock: true });
    const { usedBy } = await getConnection(context, id);
    if (before.settings.type !== edit.settings.type && usedBy.length > 0) {
      throw new IndexloomError('connection_in_use', `"${before.name}" is in use, so its type cannot change.`, {
        remedy: 'Add a new connection, and point the pipelines at it.',
      });
    }
    const after = await stored.saveConnection(store, {
      id,
      name: edit.name,
      connection: completeEdit(store, before, edit),
    });
    if (after.name !== before.name) await followRename(context, before, after.name, usedBy);
    await audit(context, 'connection.update', after, describeEdit(before, after, edit));
    return getConnection(context, id);
  });
}

/** Names what changed, and gives no values. */
function describeEdit(
  before: stored.StoredConnection,
  after: stored.StoredConnection,
  edit: ConnectionEdit,
): string | undefined {
  const edited = differingKeys(before.settings, after.settings);
  const changed = union(edited, Object.keys(splitSecrets(edit.settings).secrets));
  const discarded = before.secretKeys.filter((key) => !after.secretKeys.includes(key));
  const parts = [
    before.name !== after.name && `renamed from ${before.name}`,
    changed.length > 0 && `changed ${changed.join(', ')}`,
    discarded.length > 0 && `discarded the secret in ${discarded.join(', ')}`,
  ];
  return parts.filter(Boolean).join('; ') || undefined;
}

/** An edit with the stored secrets that it keeps. Secrets under a lost key can be replaced, but not kept. */
export function completeEdit(store: Store, row: stored.StoredConnection, edit: ConnectionEdit): Connection {
  const [unreadable, unsealed] = attempt(() => stored.unsealConnection(store, row));
  if (unsealed) return keepSecrets(edit.settings, unsealed, edit.discardSecrets);
  if (keptSecretKeys(edit.settings, row, edit.discardSecrets).length > 0) throw unreadable;
  return edit.settings;
}

/** Gives each pipeline that uses a renamed connection a version with the new name, and with its indexes where they were. */
async function followRename(
  { store: { db }, actor }: Context,
  connection: stored.StoredConnection,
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

export async function deleteConnection(caller: Context, id: string): Promise<void> {
  requireRole(caller, 'admin');
  await atomically(caller, async (context) => {
    const { db } = context.store;
    const row = await stored.getConnection(db, id, { lock: true });
    const users = usersOf(await connectionUses(db), id).map(({ name }) => `"${name}"`);
    if (users.length > 0) {
      throw new IndexloomError('connection_in_use', `"${row.name}" is used by ${users.join(', ')}.`, {
        remedy: 'Point those pipelines at another connection, or delete them first.',
      });
    }
    await db.delete(connections).where(eq(connections.id, id));
    await audit(context, 'connection.delete', row);
  });
}
