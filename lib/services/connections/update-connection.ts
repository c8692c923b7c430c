import { attempt, union } from 'es-toolkit';
import type { ConnectionEdit } from '@/lib/model/api/connections';
import type { Connection } from '@/lib/model/connections/connection';
import { keepSecrets, keptSecretKeys, splitSecrets } from '@/lib/model/connections/secrets';
import { differingKeys } from '@/lib/model/connections/target';
import { IndexloomError } from '@/lib/model/errors';
import {
  getConnection as getStored,
  saveConnection,
  unsealConnection,
  type StoredConnection,
} from '@/lib/store/connections/connections';
import type { Store } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { followRename } from './follow-rename';
import { getConnection, type UsedConnection } from './list-connections';

export async function updateConnection(caller: Context, id: string, edit: ConnectionEdit): Promise<UsedConnection> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const { store } = context;
    const before = await getStored(store.db, id, { lock: true });
    const { usedBy } = await getConnection(context, id);
    if (before.settings.type !== edit.settings.type && usedBy.length > 0) {
      throw new IndexloomError('connection_in_use', `"${before.name}" is in use, so its type cannot change.`, {
        remedy: 'Add a new connection, and point the pipelines at it.',
      });
    }
    const after = await saveConnection(store, { id, name: edit.name, connection: completeEdit(store, before, edit) });
    if (after.name !== before.name) await followRename(context, before, after.name, usedBy);
    await audit(context, 'connection.update', after, describeEdit(before, after, edit));
    return getConnection(context, id);
  });
}

/** Names what changed, and gives no values. */
function describeEdit(before: StoredConnection, after: StoredConnection, edit: ConnectionEdit): string | undefined {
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
export function completeEdit(store: Store, row: StoredConnection, edit: ConnectionEdit): Connection {
  const [unreadable, stored] = attempt(() => unsealConnection(store, row));
  if (stored) return keepSecrets(edit.settings, stored, edit.discardSecrets);
  if (keptSecretKeys(edit.settings, row, edit.discardSecrets).length > 0) throw unreadable;
  return edit.settings;
}
