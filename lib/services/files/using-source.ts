import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';
import { resolveSource, type Connections } from './connections';

export async function usingSource<Result>(
  connection: ResolvedConnection<'postgres'>,
  purpose: string,
  work: (source: Database) => Promise<Result>,
): Promise<Result> {
  const source = openDatabase(connection, { purpose });
  try {
    return await work(source);
  } finally {
    await source.close();
  }
}

/** The pipeline's source, read as its runs read it. */
export function usingSourceOf<Result>(
  pipeline: Pipeline,
  connections: Connections,
  purpose: string,
  work: (source: Database) => Promise<Result>,
): Promise<Result> {
  return usingSource(resolveSource(pipeline, connections), purpose, (source) =>
    work(source.under(pipeline.rowSecurity)),
  );
}
