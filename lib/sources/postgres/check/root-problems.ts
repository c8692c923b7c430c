import { xor } from 'es-toolkit';
import { toReport, type Problem } from '@/lib/model/errors';
import { errorAt, warningAt } from '@/lib/model/problem';
import { assertKeyIsUnique, keyIsProven } from '../build/assert-key-is-unique';
import { rootTable, type BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import { isIndexedInOrder } from '../compile/join';
import type { Database } from '../connection/database';
import { isDataError } from '../connection/source-error';
import { tableLabel } from '../quote';
import { createIndexSql } from './join-problems';

/** The editor checks on every edit. A load looks at every row, however long that takes. */
const QUICK_SCAN_MS = 1500;

/** What may be wrong with the key. */
export async function rootProblems(source: Database, bound: BoundEntry): Promise<Problem[]> {
  const table = rootTable(bound);
  return [...keyProblems(bound, table), ...(await uniquenessProblems(source, bound))];
}

function keyProblems({ entry: { key }, keyDeclared }: BoundEntry, table: SourceTable): Problem[] {
  if (key.length === 0 && !keyDeclared) {
    const message = `${tableLabel(table)} has no primary key, so it takes only full runs, which cannot resume`;
    return [
      warningAt(['key'], 'no_key', message, 'Set "key" to columns that identify a row, or to [] to accept this.'),
    ];
  }
  if (key.length === 0 || isIndexedInOrder(table, key.slice(0, 1))) return [];
  const message = `No index serves the key (${key.join(', ')}), so every batch and preview reads all of ${tableLabel(table)}`;
  const other = table.indexes.find(({ columns }) => xor(columns, key).length === 0);
  const remedy = other
    ? `List the key in the order of its index, (${other.columns.join(', ')}), or index it in this order.`
    : 'Index those columns.';
  return [{ ...warningAt(['key'], 'key_not_indexed', message, remedy), sql: createIndexSql(table, key) }];
}

async function uniquenessProblems(source: Database, bound: BoundEntry): Promise<Problem[]> {
  if (keyIsProven(bound)) return [];
  try {
    await assertKeyIsUnique(source, bound, undefined, QUICK_SCAN_MS);
    return [];
  } catch (error) {
    const { code, message, remedy } = toReport(error);
    if (['key_not_unique', 'key_is_null', 'row_security'].includes(code))
      return [errorAt(['key'], code, message, remedy)];
    if (code !== 'source_timeout' && !isDataError(error)) throw error;
    const unproven =
      'No constraint says that the key is unique and never null, so every load first reads the table to find out';
    return [warningAt(['key'], 'key_unproven', unproven, 'Use columns that are NOT NULL and have a unique index.')];
  }
}
