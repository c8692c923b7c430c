import type { Table } from '@/lib/model/catalog';
import type { Field, FieldOf, FieldType } from '@/lib/model/definition/field';
import { quotedColumn } from '@/lib/model/edits/kinds';
import { suggestType } from '@/lib/model/suggestions/suggest-type';
import type { Notes } from '../conversion';
import type { PgsyncNode } from './schema';

export type Leaf = FieldOf<'column'> | FieldOf<'sql'>;

const JSON_OPERATOR = /(->>|->|#>>|#>)/;

/** PGSync leaves text to the engine's dynamic mapping, which gives it this subfield. Our `text` has it already. */
const DYNAMIC_SUBFIELD = { opensearch: { fields: { keyword: { type: 'keyword', ignore_above: 256 } } } };
const KEYWORDS: FieldType[] = ['keyword', 'enum', 'uuid'];

/** By the type of a column. */
const ENCODINGS = new Map([
  ['bytea', 'Its bytes are written in base64. PGSync writes them in hex.'],
  ['money', 'It is a number. PGSync writes it as text, with its currency.'],
]);

/** A node's own values, after the first two of its transforms in PGSync's order: replace, rename, concat. */
export function leavesOf(node: PgsyncNode, table: Table | undefined, untyped: Set<Field>, notes: Notes): Leaf[] {
  const replacements = new Map(Object.entries(node.transform?.replace ?? {}));
  const columns = node.columns?.length ? node.columns : (table?.columns.map(({ name }) => name) ?? []);
  const leaves = columns.map((written) => {
    const column = table?.columns.find(({ name }) => name === written);
    const plain: Leaf = column
      ? { name: written, ...suggestType(column) }
      : (jsonPath(written, notes) ?? { name: written, type: /(^|_)id$/.test(written) ? 'keyword' : 'text' });
    const leaf = renamed(replaced(plain, replacements.get(plain.name), notes), node);
    replacements.delete(plain.name);
    const encoding = column && ENCODINGS.get(column.type.base);
    if (encoding) notes.at(leaf.name).add('differs', encoding);
    if (!column) untyped.add(leaf);
    else if (KEYWORDS.includes(leaf.type)) leaf.options = DYNAMIC_SUBFIELD;
    return leaf;
  });
  for (const name of replacements.keys())
    notes.add('dropped', `"replace" of "${name}", which is not among the columns.`);
  return leaves;
}

/** The name that a node's `rename` gives to one of its columns or children. */
export function newName({ transform }: PgsyncNode, name: string): string {
  const to = transform?.rename && Object.hasOwn(transform.rename, name) ? transform.rename[name] : undefined;
  return typeof to === 'string' ? to : name;
}

function renamed(leaf: Leaf, node: PgsyncNode): Leaf {
  const name = newName(node, leaf.name);
  return name === leaf.name || leaf.kind === 'sql' ? { ...leaf, name } : { ...leaf, name, column: leaf.name };
}

/** `doc->size->0` reads inside a JSON column, and is named after its steps. */
function jsonPath(written: string, notes: Notes): Leaf | undefined {
  const [column = '', ...rest] = written.split(JSON_OPERATOR).map((part) => part.trim());
  if (rest.length === 0) return undefined;
  const steps = rest.filter((_, position) => position % 2 === 1);
  const path = rest.map((part, position) => (position % 2 === 0 || /^\d+$/.test(part) ? part : literal(part)));
  const name = [column, ...steps].join('_').replace(/[{}]/g, '');
  if (written.includes('>>')) {
    notes.at(name).add('differs', 'It holds the text at that path. PGSync reads the second ">" as part of the key.');
  }
  return {
    name,
    kind: 'sql',
    sql: [quotedColumn(column), ...path].join(' '),
    type: rest.at(-2)?.endsWith('>>') ? 'text' : 'json',
  };
}

function replaced(leaf: Leaf, pairs: Record<string, string> | undefined, notes: Notes): Leaf {
  if (!pairs) return leaf;
  if (leaf.array || !['text', 'keyword', 'enum'].includes(leaf.type)) {
    notes.add('dropped', `"replace" of "${leaf.name}", which is not plain text.`);
    return leaf;
  }
  const sql = Object.entries(pairs).reduce(
    (text, [from, to]) => `replace(${text}, ${literal(from)}, ${literal(to)})`,
    textOf(leaf),
  );
  return { name: leaf.name, kind: 'sql', sql, type: leaf.type === 'text' ? 'text' : 'keyword' };
}

export function textOf(leaf: Leaf): string {
  if (leaf.kind !== 'sql') return `${quotedColumn(leaf.column ?? leaf.name)}::text`;
  return leaf.type === 'json' ? `(${leaf.sql} #>> '{}')` : `(${leaf.sql})`;
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
