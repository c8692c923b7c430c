import type { Table } from '@/lib/model/catalog';
import type { Field, FieldOf } from '@/lib/model/definition/field';
import { suggestType } from '@/lib/model/suggestions/suggest-type';
import type { Notes } from '../conversion';
import type { Concat, PgsyncNode } from './schema';

export type Leaf = FieldOf<'column'> | FieldOf<'sql'>;

const JSON_OPERATOR = /(->>|->|#>>|#>)/;

/** A node's own values, after its transforms in PGSync's order: replace, rename, concat. */
export function leavesOf(node: PgsyncNode, table: Table | undefined, untyped: Set<Field>, notes: Notes): Leaf[] {
  const { replace = {}, concat = [] } = node.transform ?? {};
  const replacements = new Map(Object.entries(replace));
  const columns = node.columns?.length ? node.columns : (table?.columns.map(({ name }) => name) ?? []);
  const leaves = columns.map((written) => {
    const column = table?.columns.find(({ name }) => name === written);
    const plain: Leaf = column
      ? { name: written, ...suggestType(column) }
      : (jsonPath(written) ?? { name: written, type: /(^|_)id$/.test(written) ? 'keyword' : 'text' });
    const leaf = renamed(replaced(plain, replacements.get(plain.name), notes), node);
    replacements.delete(plain.name);
    if (!column) untyped.add(leaf);
    return leaf;
  });
  for (const name of replacements.keys())
    notes.add('dropped', `"replace" of "${name}", which is not among the columns.`);
  return [concat]
    .flat()
    .reduce((all, each) => [...all.filter(({ name }) => name !== each.destination), joined(each, all, notes)], leaves);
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
function jsonPath(written: string): Leaf | undefined {
  const [column = '', ...rest] = written.split(JSON_OPERATOR).map((part) => part.trim());
  if (rest.length === 0) return undefined;
  const steps = rest.filter((_, position) => position % 2 === 1);
  const path = rest.map((part, position) => (position % 2 === 0 || /^\d+$/.test(part) ? part : literal(part)));
  return {
    name: [column, ...steps].join('_').replace(/[{}]/g, ''),
    kind: 'sql',
    sql: [identifier(column), ...path].join(' '),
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

/** A part that names no field stands for itself. Null and empty parts are skipped, with their delimiters. */
function joined({ columns, destination, delimiter = '', ...rest }: Concat, leaves: Leaf[], notes: Notes): Leaf {
  notes.at(destination).leftOver(rest);
  const parts = columns.map((part) => {
    const leaf = leaves.find(({ name }) => name === part);
    return leaf ? `nullif(${textOf(leaf)}, '')` : literal(part);
  });
  return {
    name: destination,
    kind: 'sql',
    sql: `concat_ws(${[literal(delimiter), ...parts].join(', ')})`,
    type: 'text',
  };
}

function textOf(leaf: Leaf): string {
  if (leaf.kind !== 'sql') return `${identifier(leaf.column ?? leaf.name)}::text`;
  return leaf.type === 'json' ? `(${leaf.sql} #>> '{}')` : `(${leaf.sql})`;
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
