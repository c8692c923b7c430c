import type { ResolvedConnection } from '@/lib/model/connection';
import { openSource, type Source } from '@/lib/postgres/source';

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
