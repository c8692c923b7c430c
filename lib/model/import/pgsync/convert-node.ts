import { pick } from 'es-toolkit';
import type { Field } from '@/lib/model/definition/field';
import { tableOf } from '@/lib/model/definition/relation';
import { isJsonObject } from '@/lib/model/engines/merge-json';
import type { Catalog, Notes } from '../conversion';
import { applyMapping } from './apply-mapping';
import { withConcats } from './concat';
import { findRelation, type FoundJoin } from './find-relation';
import { leavesOf, newName, type Leaf } from './leaves';
import type { PgsyncNode } from './schema';

export interface NodeScope {
  catalog: Catalog;
  /** The fields whose type is still a guess. */
  untyped: Set<Field>;
  notes: Notes;
}

const ADVICE = {
  move: 'put the field where it belongs by hand; the kinds "value" and "object" do that.',
};

/** The fields that a node puts in the document: its columns, then its children. */
export function fieldsOf(node: PgsyncNode, { catalog, untyped, notes }: NodeScope): Field[] {
  const {
    table,
    schema,
    label,
    columns,
    primary_key,
    base_tables,
    relationship,
    transform = {},
    children = [],
    ...rest
  } = node;
  const { rename = {}, replace, concat, mapping, ...otherTransforms } = transform;
  notes.leftOver({ ...rest, ...otherTransforms }, ADVICE);

  const own = leavesOf(node, catalog(tableOf(node)), untyped, notes);
  const related = children.flatMap((given) => {
    const { name, child } = renamedChild(node, given, notes);
    return childField(name, node, child, { catalog, untyped, notes: notes.at(name) }) ?? [];
  });
  const row = { table: catalog(tableOf(node)), related: related.map(({ name }) => name) };
  // A child takes the place of a column of its name.
  const leaves = withConcats(
    own.filter(({ name }) => !row.related.includes(name)),
    node,
    row,
    notes,
  );
  for (const [from, to] of Object.entries(rename)) {
    if (!own.some(({ name }) => name === to) && !children.some((child) => labelOf(child) === from))
      notes.add('dropped', `"rename" of "${from}", which is not a field here.`);
  }
  const fields = [...leaves, ...related];
  applyMapping(fields, mapping, untyped, notes);
  return fields;
}

function labelOf({ label, table }: PgsyncNode): string {
  return label ?? table;
}

/** A parent's `rename` gives a child a new name, or holds new names for the child's own fields. */
function renamedChild(parent: PgsyncNode, child: PgsyncNode, notes: Notes): { name: string; child: PgsyncNode } {
  const label = labelOf(child);
  const given = Object.entries(parent.transform?.rename ?? {}).find(([from]) => from === label)?.[1];
  if (given === undefined) return { name: label, child };
  if (hasTransform(child, 'rename')) {
    notes.add('dropped', `"rename" of "${label}". PGSync ignores it too, since that child has a "rename" within it.`);
    return { name: label, child };
  }
  if (isJsonObject(given))
    return { name: label, child: { ...child, transform: { ...child.transform, rename: given } } };
  const name = newName(parent, label);
  if (name !== label && hasTransform(child, 'concat')) {
    notes
      .at(name)
      .add('differs', 'It has the fields that its "concat" makes. PGSync leaves those out of a renamed child.');
  }
  return { name, child };
}

function hasTransform({ transform, children = [] }: PgsyncNode, kind: 'rename' | 'concat'): boolean {
  return Object.keys(transform?.[kind] ?? {}).length > 0 || children.some((child) => hasTransform(child, kind));
}

function childField(name: string, parent: PgsyncNode, node: PgsyncNode, scope: NodeScope): Field | undefined {
  const { type, variant, through_tables, foreign_key, ...rest } = node.relationship ?? {};
  const { catalog, notes } = scope;
  notes.leftOver(rest);
  if (node.base_tables?.length) {
    notes.add(
      'dropped',
      '"base_tables": live sync follows a joined view only by passes. To follow it at once, map its tables as relations.',
    );
  }
  const found = findRelation(parent, node, catalog, notes);
  const isUnlisted = !node.columns?.length && !catalog(tableOf(node));
  if (isUnlisted)
    notes.add('dropped', `The columns of ${node.table}: the schema lists none, and only the database knows them.`);
  if (variant === 'scalar') return isUnlisted ? undefined : scalarField(name, node, found, scope);

  const { relation, many, outward } = found;
  const fields = fieldsOf(node, scope);
  if (relation.through) {
    if (type === 'one_to_one' && !node.children?.length && fields.length > 1)
      notes.add(
        'differs',
        'Each item has all its columns. For "one_to_one" through a table, PGSync gives only the first.',
      );
    return { name, kind: 'many_to_many', ...relation, through: relation.through, fields };
  }
  if (many) return { name, kind: 'has_many', ...relation, fields };
  return outward ? { name, kind: 'belongs_to', ...relation, fields } : { name, kind: 'has_one', ...relation, fields };
}

/** The node's first column alone. PGSync's transforms work on objects, so they do not reach it. */
function scalarField(
  name: string,
  node: PgsyncNode,
  { relation, many }: FoundJoin,
  scope: NodeScope,
): Field | undefined {
  const { catalog, untyped, notes } = scope;
  const { rename, replace, concat, ...transform } = node.transform ?? {};
  const advice = 'PGSync does not apply it to a scalar relationship either.';
  notes.leftOver({ rename, replace, concat }, { rename: advice, replace: advice, concat: advice });
  const [leaf, ...others] = fieldsOf({ ...node, transform }, scope) as [Leaf?, ...Field[]];
  for (const other of others) notes.add('dropped', `"${other.name}": a scalar relationship holds one column.`);
  if (!leaf) return undefined;

  const mayBeNull = catalog(tableOf(node))?.columns.find((column) => column.name === leaf.name)?.nullable ?? true;
  if (leaf.array) notes.add('differs', 'It is one flat list of the items of its arrays, without nulls.');
  else if (many && mayBeNull) notes.add('differs', 'A null is left out of the list. PGSync keeps it.');

  const operand = leaf.kind === 'sql' ? { sql: leaf.sql } : { column: leaf.name };
  const value = {
    name,
    ...relation,
    ...operand,
    ...pick(leaf, ['type', 'variants', 'values', 'dimensions', 'options']),
  };
  const field: Field = many || leaf.array ? { ...value, kind: 'values' } : { ...value, kind: 'value' };
  if (untyped.delete(leaf)) untyped.add(field);
  return field;
}
