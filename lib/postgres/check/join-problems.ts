import type { Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { BoundEntry } from '../bind/bind-entry';
import type { Use } from '../bind/uses';
import type { SourceColumn } from '../catalog/describe-tables';
import { joinOf } from '../compile/join';
import { findColumn } from '../compile/operand';
import { compareColumns } from '../join-condition';
import { tableLabel } from '../quote';
import { createIndexSql } from './create-index';

type Pair = [known: SourceColumn, sought: SourceColumn];

/** Joins that find nothing, or that work but slowly. */
export function joinProblems(bound: BoundEntry, { near, table, hop, path }: Use & { kind: 'join' }): Problem[] {
  const [from, far] = [bound.table(near), bound.table(table)];
  const pairs = Object.entries(hop.match).map(([known, sought]): Pair => [
    findColumn(from, known),
    findColumn(far, sought),
  ]);
  const typeWarning = (
    code: string,
    [known, sought]: Pair,
    effect: string,
    remedy = 'Join on columns of one type.',
  ): Problem[] => {
    const types = `"${known.name}" is ${known.type.display} and "${sought.name}" is ${sought.type.display}`;
    return [warningAt([...path, 'match'], code, `${types}: ${effect}`, remedy)];
  };
  const apart = pairs.find(neverEqual);
  if (apart) {
    const remedy = apart.some(({ type }) => type.array) ? 'Go "through" a view that unnests the array.' : undefined;
    return typeWarning('join_never_matches', apart, 'they are never equal, so no row is related', remedy);
  }
  if (joinOf(from, far, hop).indexed !== 'no') return [];
  const reads = `so every batch reads all of ${tableLabel(far)}`;
  const unlike = pairs.find((pair) => !compareColumns(...pair).indexable);
  if (unlike) return typeWarning('join_types_differ', unlike, `no index can compare them, ${reads}`);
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

function neverEqual([{ type: a }, { type: b }]: Pair): boolean {
  const types = [a, b];
  return (
    a.array !== b.array || (types.some(({ base }) => base === 'uuid') && types.some(({ category }) => category === 'N'))
  );
}
