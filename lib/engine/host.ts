import type { Writable } from 'node:stream';
import type { Connection } from '@/lib/model/connection';
import type { Environment } from '@/lib/model/resolve-connection';
import type { Store } from '@/lib/store/store';

/** What the engine needs of the process that it runs in. */
export interface Host {
  /** The worker's id, for as long as it holds its lease. */
  id: string;
  foreground: boolean;
  store: Store;
  leaseMs: number;
  env: Environment;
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
