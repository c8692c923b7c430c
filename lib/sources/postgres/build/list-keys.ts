import { tableOf } from '@/lib/model/definition/relation';
import { toKey, type Key } from '@/lib/model/documents/document';
import type { BoundEntry } from '../catalog/bound-entry';
import { keyList, keyOperands } from '../compile/selection';
import { where } from '../compile/step-sql';
import { queryArrays, type Database } from '../connection/database';
import { databaseError } from '../connection/source-error';
import { fromTable } from '../quote';

export interface KeyQuery {
  conditions: string[];
  limit: number;
  descending?: boolean;
}

/** The first keys of the root rows that meet the conditions, in Postgres's own spelling. */
export async function listKeys(source: Database, bound: BoundEntry, query: KeyQuery): Promise<Key[]> {
  const key = keyOperands(bound);
  const conditions = [...query.conditions, ...key.map(({ sql }) => `${sql} is not null`)];
  const text = `select ${keyList(key, '::text')} from ${fromTable(tableOf(bound.entry))}${where(conditions)}
    order by ${keyList(key, query.descending ? ' desc' : '')} limit ${query.limit}`;
  return (await queryArrays(source, text)).map(toKey);
}

/** Whether a value, and not the query or the server, is at fault. */
export function isDataError(error: unknown): boolean {
  // Classes 22 and 21 are bad values and subqueries with several rows; the rest are raised by functions and domains.
  return /^(22|21|P0|2F|38|39|23502|23514|54000)/.test(databaseError(error)?.code ?? '');
}
