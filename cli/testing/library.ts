import { createTestDatabase, testServers, uniqueName, type TestDatabase } from '@/lib/local/testing';
import type { Destination } from '@/lib/model/definition/destination';
import type { IndexEntry, PipelineFile } from '@/lib/model/definition/pipeline';
import { LIBRARY_SQL } from '@/lib/model/import/testing/fixtures';
import { createWorkspace, type Workspace } from './workspace';

export interface Library extends Workspace {
  source: TestDatabase;
  /** The variable that gives a command an app database. */
  app: { INDEXLOOM_DATABASE_URL: string };
  /** A pipeline of the books under a name of its own, which is also that of its OpenSearch index. */
  pipeline(entry?: Partial<IndexEntry>, destination?: Partial<Destination>): PipelineFile;
  /** The documents that OpenSearch finds, by id. */
  indexed(index: string): Promise<Record<string, object>>;
  /** Starts every index that `remove` drops. */
  prefix: string;
}

/** A workspace with the library as `LIBRARY_URL` and OpenSearch as `SEARCH_URL`. */
export async function createLibrary(): Promise<Library> {
  const search = testServers().opensearch.url;
  const [source, app] = await Promise.all([createTestDatabase(LIBRARY_SQL), createTestDatabase()]);
  const workspace = await createWorkspace({ LIBRARY_URL: source.url, SEARCH_URL: search });
  const prefix = uniqueName('cli');
  return {
    ...workspace,
    source,
    prefix,
    app: { INDEXLOOM_DATABASE_URL: app.url },
    pipeline(entry, destination) {
      const name = uniqueName(prefix);
      const fields = [{ name: 'id', type: 'long' } as const, { name: 'title', type: 'text' } as const];
      return {
        version: 1,
        connections: {
          library: { type: 'postgres', url: { env: 'LIBRARY_URL' } },
          search: { type: 'opensearch', url: { env: 'SEARCH_URL' } },
        },
        pipeline: {
          name,
          source: 'library',
          destinations: [{ connection: 'search', replicas: 0, ...destination }],
          indexes: [
            { name: 'books', index: name, table: 'books', softDelete: { column: 'withdrawn' }, fields, ...entry },
          ],
        },
      };
    },
    async indexed(index) {
      const { hits } = await (await fetch(`${search}/${index}/_search`)).json();
      return Object.fromEntries(hits.hits.map((hit: { _id: string; _source: object }) => [hit._id, hit._source]));
    },
    async remove() {
      await fetch(`${search}/${prefix}*`, { method: 'DELETE' });
      await Promise.all([workspace.remove(), source.drop(), app.drop()]);
    },
  };
}
