import type { ResolvedConnection } from '@/lib/model/connection';
import type { Pipeline } from '@/lib/model/pipeline';
import { openSource, type Source } from '@/lib/postgres/source';
import { resolveSource, type Connections } from './connections';

export async function usingSource<Result>(
  connection: ResolvedConnection<'postgres'>,
  purpose: string,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  const source = openSource(connection, { purpose });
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
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  return usingSource(resolveSource(pipeline, connections), purpose, (source) =>
    work(source.under(pipeline.rowSecurity)),
  );
}
