import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import type { Source } from '@/lib/sources/feed';
import { openSource } from '@/lib/sources/open-source';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';
import { resolveSource, type Connections } from './connections';

export async function closing<Open extends { close(): Promise<void> }, Result>(
  open: Open,
  work: (open: Open) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(open);
  } finally {
    await open.close();
  }
}

/** For what only Postgres has. */
export function usingDatabase<Result>(
  connection: ResolvedConnection<'postgres'>,
  purpose: string,
  work: (source: Database) => Promise<Result>,
): Promise<Result> {
  return closing(openDatabase(connection, { purpose }), work);
}

/** The pipeline's source, read as its runs read it. */
export function usingSourceOf<Result>(
  pipeline: Pipeline,
  connections: Connections,
  purpose: string,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  return closing(
    openSource(resolveSource(pipeline, connections), { purpose, rowSecurity: pipeline.rowSecurity }),
    work,
  );
}
