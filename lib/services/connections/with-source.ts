import { IndexloomError } from '@/lib/model/errors';
import { openSource, type Source } from '@/lib/postgres/source';
import { loadConnection } from '@/lib/store/connections';
import type { Store } from '@/lib/store/store';

/** Opens a stored connection as a source for as long as `work` takes. */
export async function withSource<Result>(
  store: Store,
  { id, purpose }: { id: string; purpose: string },
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  const connection = await loadConnection(store, id);
  if (connection.type !== 'postgres') {
    const message = `"${connection.name}" is a ${connection.type} connection, so it cannot be a source.`;
    throw new IndexloomError('wrong_connection_type', message, { remedy: 'Choose a PostgreSQL connection.' });
  }
  const source = openSource(connection, { purpose });
  try {
    return await work(source);
  } finally {
    await source.close();
  }
}
