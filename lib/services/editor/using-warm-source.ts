import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { RowSecurity } from '@/lib/model/definition/pipeline';
import type { Source } from '@/lib/sources/feed';
import { openSource } from '@/lib/sources/open-source';

const KEEP_MS = 30_000;

/** By all of a connection's details, so that an edited one starts afresh. They expire, since they hold a password. */
const spares = new Map<string, { source: Source; expiry: NodeJS.Timeout }>();

function take(details: string): Source | undefined {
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
  connection: ResolvedConnection,
  rowSecurity: RowSecurity | undefined,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  const details = JSON.stringify([connection, rowSecurity]);
  const source = take(details) ?? openSource(connection, { purpose: 'preview', rowSecurity });
  try {
    const result = await work(source);
    // A read of an index may hold a file and a scroll, and has no session to keep.
    if (connection.type === 'postgres' && !spares.has(details))
      spares.set(details, { source, expiry: setTimeout(() => void take(details)?.close(), KEEP_MS).unref() });
    return result;
  } finally {
    if (spares.get(details)?.source !== source) await source.close();
  }
}
