import { tableOf } from '@/lib/model/definition/relation';
import { toKey, type Key } from '@/lib/model/documents/document';
import type { BoundEntry } from '../catalog/bound-entry';
import { keyList, keyOperands } from '../compile/selection';
import { where } from '../compile/step-sql';
import { queryArrays, type Database } from '../connection/database';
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
