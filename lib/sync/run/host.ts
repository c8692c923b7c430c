import type { Writable } from 'node:stream';
import type { SecretSources } from '@/lib/destinations/with-secrets';
import type { Connection, ResolvedConnection } from '@/lib/model/connections/connection';
import { resolveConnection } from '@/lib/model/connections/resolve';
import type { Timings } from '@/lib/model/runs/timings';
import { loadConnection } from '@/lib/store/connections/connections';
import { unsealOption } from '@/lib/store/pipelines/option-secrets';
import type { StoreContext } from '@/lib/store/store';

/** What the sync core needs of the process that it runs in. */
export interface Host extends StoreContext {
  /** The worker's id, for as long as it holds its lease. */
  id: string;
  foreground: boolean;
  timings: Timings;
  /** For a file that is not saved: its connections, in place of the stored ones. */
  connections?: ReadonlyMap<string, Connection>;
  /** Where a stdout destination writes. */
  output?: Writable;
  /** Aborted with an `Interruption` when the worker shuts down, or learns that it was given up for dead. */
  stopping: AbortSignal;
  /** Resolves at once while the lease is fresh. After a long silence it asks first, and throws if the lease is gone. */
  confirmLease(): Promise<void>;
  /** How long ago the app's database last confirmed the lease. */
  silentMs(): number;
  /** For what cannot be written to a run's log. */
  warn(message: string, error: unknown): void;
}

/** A version's connections, by the names that it knows them by. */
export async function readConnections(
  host: Host,
  ids: Record<string, string>,
): Promise<Map<string, ResolvedConnection>> {
  const connections = new Map<string, ResolvedConnection>();
  for (const [name, given] of host.connections ?? []) connections.set(name, resolveConnection(name, given, host.env));
  for (const [name, id] of Object.entries(ids)) connections.set(name, await loadConnection(host.store, id, host.env));
  return connections;
}

export function secretsOf({ env, store }: Host): SecretSources {
  return { env, unseal: (id) => unsealOption(store, id) };
}
