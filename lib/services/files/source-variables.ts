/**
 * A connection that is read from a variable can lead one command to another database than it does the workers, with
 * no change to anything that is stored. A worker that later runs the file would fill its index with the others' rows.
 */
import { movesBetween } from '@/lib/model/connections/target';
import type { PipelineFile } from '@/lib/model/definition/pipeline';
import { findConnection } from '@/lib/store/connections/connections';
import { connectionUses, usersOf } from '@/lib/store/connections/usage';
import { currentIndexes } from '@/lib/store/monitoring/current-indexes';
import type { Store } from '@/lib/store/store';
import { describeDependants } from './apply-connection';
import { resolveSource } from './connections';
import { assertNoConsequences } from './save-file';
import { connectionsOfFile } from './stored-connections';
import { usingSourceOf } from './using-source';

/** Whether this process's variables lead the file's source to a database that has filled no index of its users. */
export async function leadsElsewhere(store: Store, file: PipelineFile): Promise<boolean> {
  const row = await findConnection(store.db, file.pipeline.source);
  if (!row) return false;
  const users = usersOf(await connectionUses(store.db), row.id).map(({ id }) => id);
  const origins = (await currentIndexes(store.db, users)).flatMap(({ origin }) => origin ?? []);
  const connections = await connectionsOfFile(store, file);
  const written = connections.get(row.name);
  // A move that is written in the file is found when the file is saved.
  if (origins.length === 0 || !written || movesBetween(row.settings, written).length > 0) return false;
  try {
    const resolved = resolveSource(file.pipeline, connections);
    if (movesBetween(written, resolved).length === 0) return false;
    const now = await usingSourceOf(file.pipeline, connections, 'check', (source) => source.origin());
    // A tunnel, or a standby that took over, is the same database at another address.
    return origins.every(({ address, database }) => address !== now.address && database !== now.database);
  } catch {
    // The run meets the same failure, and reports it.
    return false;
  }
}

export async function assertSharedSourceStays(store: Store, file: PipelineFile): Promise<void> {
  const { name, source } = file.pipeline;
  const row = await findConnection(store.db, source);
  const users = row ? usersOf(await connectionUses(store.db), row.id) : [];
  const dependants = await describeDependants(store.db, users, name);
  if (dependants.length === 0 || !(await leadsElsewhere(store, file))) return;
  const others = dependants.join(' and ');
  assertNoConsequences([
    `With this command's variables, the connection "${source}" leads to another database than it does for ${others}.`,
  ]);
}
