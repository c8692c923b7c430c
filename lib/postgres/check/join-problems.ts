import type { Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { BoundEntry } from '../bind/bind-entry';
import type { Use } from '../bind/uses';
import { joinOf } from '../compile/join';
import { findColumn } from '../compile/operand';
import { compareColumns } from '../join-condition';
import { tableLabel } from '../quote';
import { createIndexSql } from './create-index';

/** Joins that work, but slowly. */
export function joinProblems(bound: BoundEntry, { near, table, hop, path }: Use & { kind: 'join' }): Problem[] {
  const [from, far] = [bound.table(near), bound.table(table)];
  if (joinOf(from, far, hop).indexed !== 'no') return [];
  const reads = `so every batch reads all of ${tableLabel(far)}`;
  for (const [nearName, farName] of Object.entries(hop.match)) {
    const [known, sought] = [findColumn(from, nearName), findColumn(far, farName)];
    if (compareColumns(known, sought).indexable) continue;
    const message = `"${nearName}" is ${known.type.display} and "${farName}" is ${sought.type.display}: no index can compare them, ${reads}`;
    return [warningAt([...path, 'match'], 'join_types_differ', message, 'Join on columns of one type.')];
  }
  const columns = Object.values(hop.match);
  const sql = createIndexSql(far, columns);
  const remedy = sql ? 'Create the index.' : 'Index those columns in the tables under it.';
  return [
    {
      ...warningAt(
        [...path, 'match'],
        'join_index_missing',
        `No index starts with (${columns.join(', ')}), ${reads}`,
        remedy,
      ),
      sql,
    },
  ];
}
