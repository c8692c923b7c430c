import type { PipelineFile } from '@/lib/model/definition/pipeline';
import { withStoredSecrets } from '@/lib/model/file/secret-references';
import { listConnections, unsealConnection } from '@/lib/store/connections/connections';
import type { Store } from '@/lib/store/store';
import { connectionNames, type Connections } from './connections';

/** Those of the names that exist, secrets included. */
export async function storedConnections(store: Store, names: string[]): Promise<Connections> {
  const rows = (await listConnections(store.db)).filter(({ name }) => names.includes(name));
  return new Map(rows.map((row) => [row.name, unsealConnection(store, row)]));
}

/** The connections that a file's pipeline uses, as they would be once the file was saved. */
export async function connectionsOfFile(store: Store, file: PipelineFile): Promise<Connections> {
  const names = connectionNames(file.pipeline);
  const connections = new Map(await storedConnections(store, names));
  for (const [name, declared] of Object.entries(file.connections ?? {})) {
    const stored = connections.get(name);
    if (names.includes(name)) connections.set(name, stored ? withStoredSecrets(name, declared, stored) : declared);
  }
  return connections;
}
