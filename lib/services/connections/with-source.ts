import { openEngineSource, type EngineSource } from '@/lib/sources/engine/engine-source';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { loadConnection } from '@/lib/store/connections/connections';
import type { Store } from '@/lib/store/store';
import { assertPostgres } from '../files/connections';
import { closing, usingDatabase } from '../files/using-source';

/** Opens a stored connection as a source for as long as the work takes. Without `onEngine`, it must be Postgres. */
export async function withSource<Result>(
  store: Store,
  { id, purpose }: { id: string; purpose: string },
  onDatabase: (source: Database) => Promise<Result>,
  onEngine?: (source: EngineSource) => Promise<Result>,
): Promise<Result> {
  const connection = await loadConnection(store, id);
  if (connection.type !== 'postgres' && onEngine) return closing(openEngineSource(connection, { purpose }), onEngine);
  return usingDatabase(assertPostgres(connection), purpose, onDatabase);
}
