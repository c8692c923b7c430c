import type { Connection } from '@/lib/model/connections/connection';
import { assertNoErrors } from '@/lib/model/errors';
import type { ValidFile } from '@/lib/model/file/parse';
import { validateWith, type Connections } from '@/lib/services/files/connections';
import type { Store } from '@/lib/store/store';

/**
 * Gives `work` the file's connections. The app's database is opened only when one of `needed` is left out, and then
 * stays open, since the local servers that it starts may be the very ones meant.
 */
export async function withConnections<Result>(
  { value: file, locate }: ValidFile,
  needed: string[],
  work: (connections: Connections, store?: Store) => Promise<Result>,
): Promise<Result> {
  const declared = new Map<string, Connection>(Object.entries(file.connections ?? {}));
  const absent = needed.filter((name) => !declared.has(name));
  if (absent.length === 0) return work(declared);

  const [{ withStore }, { storedConnections }] = await Promise.all([
    import('./with-store'),
    import('@/lib/services/files/stored-connections'),
  ]);
  return withStore('command', async (store) => {
    const connections = new Map([...(await storedConnections(store, absent)), ...declared]);
    assertNoErrors(locate(validateWith(file.pipeline, connections, needed)), 'invalid_file');
    return work(connections, store);
  });
}
