import type { SecretSources } from '@/lib/destinations/with-secrets';
import type { ResolvedConnection } from '@/lib/model/connection';
import { resolveConnection } from '@/lib/model/resolve-connection';
import { getConnection, unsealConnection } from '@/lib/store/connections';
import { unsealOption } from '@/lib/store/option-secrets';
import type { Host } from './host';

/** A version's connections, by the names that it knows them by. */
export async function readConnections(
  host: Host,
  ids: Record<string, string>,
): Promise<Map<string, ResolvedConnection>> {
  const connections = new Map<string, ResolvedConnection>();
  for (const [name, given] of host.connections ?? []) connections.set(name, resolveConnection(name, given, host.env));
  for (const [name, id] of Object.entries(ids)) {
    const stored = await getConnection(host.store.db, id);
    connections.set(name, resolveConnection(stored.name, unsealConnection(host.store, stored), host.env));
  }
  return connections;
}

export function secretsOf({ env, store }: Host): SecretSources {
  return { env, unseal: (id) => unsealOption(store, id) };
}
