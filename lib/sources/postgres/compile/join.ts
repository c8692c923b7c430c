import { takeWhile } from 'es-toolkit';
import type { Hop } from '@/lib/model/definition/relation';
import type { SourceTable } from '../catalog/describe-tables';
import { compareColumns } from '../join-condition';
import { columnOperand } from './operand';

/** What the catalog says of one hop. `known` and `sought` are each table's side of the equalities. */
export interface Join {
  hop: Hop;
  far: SourceTable;
  known: string[];
  sought: string[];
  /** Each pair of columns has one type and collation. */
  alike: boolean;
  /** Whether an index of the farther table finds the matching rows, or narrows them by some of the columns. */
  indexed: 'yes' | 'partly' | 'no';
  /** At most one farther row matches. */
  unique: boolean;
}

export function joinOf(near: SourceTable, far: SourceTable, hop: Hop): Join {
  const pairs = Object.entries(hop.match).map(([from, to]) => {
    const [known, sought] = [columnOperand(near, from), columnOperand(far, to)];
    const comparison = compareColumns(known, sought);
    return { ...comparison, column: to, known: comparison.known(known.sql), sought: comparison.sought(sought.sql) };
  });
  const searchable = pairs.filter(({ indexable }) => indexable).map(({ column }) => column);
  const fixed = (hop.filters ?? []).flatMap((filter) => ('op' in filter && filter.op === 'eq' ? [filter.column] : []));
  const given = [...searchable, ...fixed];
  const leads = far.indexes.map(({ columns }) => takeWhile(columns, (column) => given.includes(column)));
  const unique = isUnique(far, given);
  const whole = unique || leads.some((lead) => pairs.every(({ column }) => lead.includes(column)));
  const partial = leads.some((lead) => searchable.some((column) => lead.includes(column)));
  return {
    hop,
    far,
    known: pairs.map(({ known }) => known),
    sought: pairs.map(({ sought }) => sought),
    alike: pairs.every(({ alike }) => alike),
    indexed: whole ? 'yes' : partial ? 'partly' : 'no',
    unique,
  };
}

/** Whether an index proves that no two rows agree on all these columns, nulls aside. */
export function isUnique(table: SourceTable, columns: string[]): boolean {
  return (
    !table.inherited &&
    table.indexes.some((index) => index.unique && index.columns.every((name) => columns.includes(name)))
  );
}

/** Whether an index starts with these columns, in this order. */
export function isIndexedInOrder(table: SourceTable, columns: string[]): boolean {
  return table.indexes.some((index) => columns.every((name, at) => index.columns[at] === name));
}
