import { attempt } from 'es-toolkit';
import type { ConnectionEdit } from '@/lib/model/api/connections';
import type { Connection } from '@/lib/model/connection';
import { keepSecrets, keptSecretKeys } from '@/lib/model/connection-secrets';
import { unsealConnection, type StoredConnection } from '@/lib/store/connections';
import type { Store } from '@/lib/store/store';

/** An edit with the stored secrets that it keeps. Secrets under a lost key can be replaced, but not kept. */
export function completeEdit(store: Store, row: StoredConnection, edit: ConnectionEdit): Connection {
  const [unreadable, stored] = attempt(() => unsealConnection(store, row));
  if (stored) return keepSecrets(edit.settings, stored, edit.discardSecrets);
  if (keptSecretKeys(edit.settings, row, edit.discardSecrets).length > 0) throw unreadable;
  return edit.settings;
}
