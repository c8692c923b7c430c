import type { Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { Use } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceColumn, SourceTable } from '../catalog/describe-tables';
import { joinOf } from '../compile/join';
import { findColumn } from '../compile/operand';
import { compareColumns } from '../join-condition';
import { quoteName, quoteTable, tableLabel } from '../quote';

/** The statement that adds a missing index, without blocking writes where Postgres can. Views take none. */
export function createIndexSql(table: SourceTable, columns: string[]): string | undefined {
  if (table.kind === 'view' || table.kind === 'foreign') return undefined;
  const concurrently = table.kind === 'partitioned' ? '' : ' CONCURRENTLY';
  return `CREATE INDEX${concurrently} ON ${quoteTable(table)} (${columns.map(quoteName).join(', ')});`;
}

type Pair = [known: SourceColumn, sought: SourceColumn];

/** Joins that work, but slowly. */
export function joinProblems(bound: BoundEntry, { near, table, hop, path }: Use & { kind: 'join' }): Problem[] {
  const [from, far] = [bound.table(near), bound.table(table)];
  const pairs = Object.entries(hop.match).map(([known, sought]): Pair => [
    findColumn(from, known),
    findColumn(far, sought),
  ]);
  if (joinOf(from, far, hop).indexed !== 'no') return [];
  const reads = `so every batch reads all of ${tableLabel(far)}`;
  const unlike = pairs.find((pair) => !compareColumns(...pair).indexable);
  if (unlike) {
    const types = unlike.map(({ name, type }) => `"${name}" is ${type.display}`).join(' and ');
    const message = `${types}: no index can compare them, ${reads}`;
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
