import { IndexloomError } from '@/lib/model/errors';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { loadConnection } from '@/lib/store/connections/connections';
import type { Store } from '@/lib/store/store';
import { usingDatabase } from '../files/using-source';

/** Opens a stored connection as a source for as long as `work` takes. */
export async function withSource<Result>(
  store: Store,
  { id, purpose }: { id: string; purpose: string },
  work: (source: Database) => Promise<Result>,
): Promise<Result> {
  const connection = await loadConnection(store, id);
  if (connection.type !== 'postgres') {
    const message = `"${connection.name}" is a ${connection.type} connection, so it cannot be a source.`;
    throw new IndexloomError('wrong_connection_type', message, { remedy: 'Choose a PostgreSQL connection.' });
  }
  return usingDatabase(connection, purpose, work);
}
