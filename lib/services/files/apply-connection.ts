import { partition } from 'es-toolkit';
import { hasRole } from '@/lib/model/access';
import type { ConnectionChange } from '@/lib/model/api/files';
import type { Connection } from '@/lib/model/connections/connection';
import { splitSecrets } from '@/lib/model/connections/secrets';
import { differingKeys, movesBetween } from '@/lib/model/connections/target';
import { IndexloomError } from '@/lib/model/errors';
import { consequencesOf } from '@/lib/model/file/connection-consequences';
import { withStoredSecrets } from '@/lib/model/file/secret-references';
import { findConnection, getConnection, saveConnection, unsealConnection } from '@/lib/store/connections/connections';
import { connectionUses, usersOf, type ConnectionUse } from '@/lib/store/connections/usage';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import type { Db } from '@/lib/store/store';
import { createConnection } from '../connections/manage-connections';
import { audit, type Context } from '../context';

/** Makes the stored connection of that name what the file declares. `moved` says that it now reaches other data. */
export async function applyConnection(
  context: Context,
  { name, declared, pipelineName }: { name: string; declared: Connection; pipelineName: string },
): Promise<ConnectionChange & { moved: boolean }> {
  const { store } = context;
  const row = await findConnection(store.db, name);
  // Refused before any comparing, or the answer would tell whether a guessed password is right.
  if (!row || Object.keys(splitSecrets(declared).secrets).length > 0) requireAdmin(context, name);
  if (!row) {
    await createConnection(context, { name, settings: declared });
    return { name, action: 'create', keys: [], sharedWith: [], consequences: [], moved: false };
  }

  const stored = unsealConnection(store, row);
  const connection = withStoredSecrets(name, declared, stored);
  const keys = differingKeys(connection, stored);
  if (keys.length === 0) return { name, action: 'none', keys, sharedWith: [], consequences: [], moved: false };

  requireAdmin(context, name);
  await getConnection(store.db, row.id, { lock: true });
  const users = usersOf(await connectionUses(store.db), row.id);
  const sharedWith = users.map((user) => user.name).filter((user) => user !== pipelineName);
  if (sharedWith.length > 0 && (stored.type === 'postgres') !== (connection.type === 'postgres')) {
    const message = `"${name}" cannot become a ${connection.type} connection, since "${sharedWith[0]}" uses it.`;
    throw new IndexloomError('connection_in_use', message, {
      remedy: 'Give the connection another name in this file.',
    });
  }
  await saveConnection(store, { id: row.id, name, connection });
  await audit(context, 'connection.update', row, `changed ${keys.join(', ')}`);

  const dependants = await describeDependants(store.db, users, pipelineName);
  const consequences = consequencesOf({ name, before: stored, after: connection, dependants }, process.env);
  // Every user of an engine sees the same indexes, while a role in Postgres may see other rows.
  const moved = movesBetween(stored, connection).some((key) => key !== 'user' || stored.type === 'postgres');
  return { name, action: 'update', keys, sharedWith, consequences, moved };
}

/** Of a connection's users, those that a pipeline's file must not disturb: the others, and its own live run. */
export async function describeDependants(db: Db, users: ConnectionUse[], pipelineName: string): Promise<string[]> {
  const [[own], others] = partition(users, ({ name }) => name === pipelineName);
  const isLive = own && (await findUnfinishedRun(db, own.id, 'live'));
  return [
    ...others.map(({ name }) => `the pipeline "${name}"`),
    ...(isLive ? [`the live run of "${pipelineName}"`] : []),
  ];
}

function requireAdmin({ actor }: Context, name: string): void {
  if (hasRole(actor, 'admin')) return;
  throw new IndexloomError(
    'forbidden',
    `The file adds or changes the connection "${name}", which needs the admin role.`,
    {
      remedy: 'Leave it out of "connections" to use the stored one, or ask an admin to apply the file.',
    },
  );
}
