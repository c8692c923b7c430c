import { listConnections, unsealConnection } from '@/lib/store/connections';
import type { Store } from '@/lib/store/store';
import type { Connections } from './connections';

/** Those of the names that exist, secrets included. */
export async function storedConnections(store: Store, names: string[]): Promise<Connections> {
  const rows = (await listConnections(store.db)).filter(({ name }) => names.includes(name));
  return new Map(rows.map((row) => [row.name, unsealConnection(store, row)]));
}
