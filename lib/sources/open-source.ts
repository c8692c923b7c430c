// The one place that knows which kinds of source there are.
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { RowSecurity } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import { openPostgres } from '@/lib/sources/postgres/postgres-source';
import type { Source } from './feed';

export interface SourceOptions {
  /** Shown among the source's sessions. */
  purpose: string;
  maxConnections?: number;
  rowSecurity?: RowSecurity;
  /** For live sync, which must not read from a copy that may lack what the log has shown. */
  live?: boolean;
}

/** Connects on first use. */
export function openSource(connection: ResolvedConnection, options: SourceOptions): Source {
  if (connection.type === 'postgres') return openPostgres(connection, options);
  throw new IndexloomError('invalid_pipeline', `The source "${connection.name}" is not a Postgres connection.`);
}

/** What a live run has in its source outlives the run's worker, so any process may check it, or release it. */
export { assertReleasable, releaseStream } from './postgres/slots/release-stream';
export { watchSlots } from './postgres/slots/watch-slots';
