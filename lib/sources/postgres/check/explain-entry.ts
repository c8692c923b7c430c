import type { Encoding } from '@/lib/model/documents/encoding';
import type { Explanation } from '@/lib/model/documents/preview';
import { compiledQuery } from '../build/build-documents';
import { RANGE_DOCUMENTS } from '../build/cut-ranges';
import { listKeys } from '../build/list-keys';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import { isIndexedInOrder } from '../compile/join';
import { queryArrays, type Database } from '../connection/database';

/** The query that a load runs for its first range, and its plan. The query is not run. */
export async function explainEntry(source: Database, bound: BoundEntry, encoding: Encoding): Promise<Explanation> {
  const query = compiledQuery(bound, encoding);
  const { key } = bound.entry;
  const paged = key.length > 0 && isIndexedInOrder(rootTable(bound), key.slice(0, 1));
  const keys = paged ? await listKeys(source, bound, { conditions: [], limit: RANGE_DOCUMENTS }) : [];
  const sql = query.sql({ upTo: keys.at(-1) });
  const rows = await queryArrays(source, `explain ${sql}`);
  return { sql, plan: rows.join('\n') };
}
