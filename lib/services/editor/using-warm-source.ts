import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';

const KEEP_MS = 30_000;

/** By all of a connection's details, so that an edited one starts afresh. They expire, since they hold a password. */
const spares = new Map<string, { source: Database; expiry: NodeJS.Timeout }>();

function take(details: string): Database | undefined {
  const spare = spares.get(details);
  clearTimeout(spare?.expiry);
  spares.delete(details);
  return spare?.source;
}

/**
 * Previews come in runs, and a new session with cold caches costs more than the preview does. A source serves one
 * preview at a time, so a slow one holds up no other.
 */
export async function usingWarmSource<Result>(
  connection: ResolvedConnection<'postgres'>,
  work: (source: Database) => Promise<Result>,
): Promise<Result> {
  const details = JSON.stringify(connection);
  const source = take(details) ?? openDatabase(connection, { purpose: 'preview' });
  try {
    const result = await work(source);
    if (!spares.has(details))
      spares.set(details, { source, expiry: setTimeout(() => void take(details)?.close(), KEEP_MS).unref() });
    return result;
  } finally {
    if (spares.get(details)?.source !== source) await source.close();
  }
}
