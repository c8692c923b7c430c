// PGSync joins values after Python has read them from JSON. It skips what Python takes for false, with its delimiter,
// and writes the rest as Python prints it.

import type { Table } from '@/lib/model/catalog';
import { columnOf } from '@/lib/model/definition/field';
import { quotedColumn } from '@/lib/model/edits/kinds';
import type { Notes } from '../conversion';
import { literal, textOf, type Leaf } from './leaves';
import type { Concat, PgsyncNode } from './schema';

interface Row {
  table: Table | undefined;
  /** The names of the node's children. */
  related: string[];
}

/** The leaves, with one more for each `concat`. A later one may use an earlier one. */
export function withConcats(leaves: Leaf[], { transform }: PgsyncNode, row: Row, notes: Notes): Leaf[] {
  return [transform?.concat ?? []].flat().reduce((all, concat) => {
    const others = all.filter(({ name }) => name !== concat.destination);
    return [...others, joined(concat, all, row, notes.at(concat.destination))];
  }, leaves);
}

function joined(
  { columns, destination, delimiter = '', ...rest }: Concat,
  leaves: Leaf[],
  row: Row,
  notes: Notes,
): Leaf {
  notes.leftOver(rest);
  if (!row.table) {
    notes.add(
      'guessed',
      'Its columns are taken for text, and any other part for itself. Name the source to have them read.',
    );
  }
  const parts = columns.flatMap((part) => {
    if (row.related.includes(part)) {
      notes.add('dropped', `The part "${part}", which is a child. Add it to the SQL as a subquery.`);
      return [];
    }
    const leaf = leaves.find(({ name }) => name === part);
    // A part that names no field stands for itself.
    return leaf ? printed(leaf, row.table, notes) : part ? literal(part) : [];
  });
  const sql = parts.length > 0 ? `concat_ws(${[literal(delimiter), ...parts].join(', ')})` : `''::text`;
  return { name: destination, kind: 'sql', sql, type: 'text' };
}

/** SQL for the part's text, which is null where the part is skipped. */
function printed(leaf: Leaf, table: Table | undefined, notes: Notes): string {
  const plain = `nullif(${textOf(leaf)}, '')`;
  if (leaf.array || ['json', 'map'].includes(leaf.type)) {
    notes.add('differs', `Unless "${leaf.name}" holds a text, it is written as Postgres does, and not as Python does.`);
    return plain;
  }
  const column = leaf.kind === 'sql' ? undefined : table?.columns.find(({ name }) => name === columnOf(leaf));
  const value = column && quotedColumn(column.name);
  switch (column?.type.base) {
    case 'bool':
      return `case when ${value} then 'True' end`;
    case 'int2':
    case 'int4':
    case 'int8':
      return `nullif(${value}, 0)::text`;
    case 'numeric':
    case 'float4':
    case 'float8':
      notes.add('differs', `PGSync rounds "${leaf.name}" past 15 digits, and gives it an exponent below 0.0001.`);
      // 12.50 is 12.5, and 8.00 is 8.0.
      return String.raw`regexp_replace(nullif(to_jsonb(${value}), '0') #>> '{}', '(\.\d+?)0+$', '\1')`;
    case 'timestamp':
    case 'timestamptz':
    case 'bpchar':
      return `to_jsonb(${value}) #>> '{}'`;
    default:
      return plain;
  }
}
