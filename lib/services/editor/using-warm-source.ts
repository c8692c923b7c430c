import type { ResolvedConnection } from '@/lib/model/connection';
import { openSource, type Source } from '@/lib/postgres/source';

/** By all of a connection's details, so that an edited one starts afresh. Their idle sockets close by themselves. */
const spares = new Map<string, Source>();

/**
 * Previews come in runs, and a new session with cold caches costs more than the preview does. A source serves one
 * preview at a time, so a slow one holds up no other.
 */
export async function usingWarmSource<Result>(
  connection: ResolvedConnection<'postgres'>,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  const details = JSON.stringify(connection);
  const source = spares.get(details) ?? openSource(connection, { purpose: 'preview' });
  spares.delete(details);
  try {
    const result = await work(source);
    if (!spares.has(details)) spares.set(details, source);
    return result;
  } finally {
    if (spares.get(details) !== source) await source.close();
  }
}
