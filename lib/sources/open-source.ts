// The one place that knows which kinds of source there are.
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { RowSecurity } from '@/lib/model/definition/pipeline';
import { assertVariablesSet } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import { openPostgres } from '@/lib/sources/postgres/postgres-source';
import type { Source } from './feed';
import { withStages } from './stages/with-stages';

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
  if (connection.type !== 'postgres')
    throw new IndexloomError('invalid_pipeline', `The source "${connection.name}" is not a Postgres connection.`);
  const source = openPostgres(connection, options);
  return {
    ...source,
    async bind(entry) {
      assertVariablesSet([entry]);
      return withStages(await source.bind(entry), entry);
    },
  };
}

/** What a live run has in its source outlives the run's worker, so any process may check it, or release it. */
export { assertReleasable, releaseStream } from './postgres/slots/release-stream';
export { watchSlots } from './postgres/slots/watch-slots';
