import type { Field } from '@/lib/model/definition/field';
import { tableOf } from '@/lib/model/definition/relation';
import type { Catalog, Notes } from '../conversion';
import { applyMapping } from './apply-mapping';
import { findRelation } from './find-relation';
import { leavesOf, newName, type Leaf } from './leaves';
import type { PgsyncNode } from './schema';

export interface NodeScope {
  catalog: Catalog;
  /** The fields whose type is still a guess. */
  untyped: Set<Field>;
  notes: Notes;
}

const ADVICE = {
  base_tables: 'a view loads, but live sync cannot follow it. Map its tables as relations.',
  move: 'put the field where it belongs by hand; the kinds "value" and "object" do that.',
};

/** The fields that a node puts in the document: its columns, then its children. */
export function fieldsOf(node: PgsyncNode, { catalog, untyped, notes }: NodeScope): Field[] {
  const { table, schema, label, columns, primary_key, relationship, transform = {}, children = [], ...rest } = node;
  const { rename = {}, replace, concat, mapping, ...otherTransforms } = transform;
  notes.leftOver({ ...rest, ...otherTransforms }, ADVICE);

  const leaves = leavesOf(node, catalog(tableOf(node)), untyped, notes);
  const related = children.flatMap((child) => {
    const name = newName(node, child.label ?? child.table);
    return childField(name, node, child, { catalog, untyped, notes: notes.at(name) }) ?? [];
  });
  const fields = [...leaves, ...related];
  for (const [from, to] of Object.entries(rename)) {
    if (!fields.some(({ name }) => name === to))
      notes.add('dropped', `"rename" of "${from}", which is not a field here.`);
  }
  applyMapping(fields, mapping, untyped, notes);
  return fields;
}

function childField(name: string, parent: PgsyncNode, node: PgsyncNode, scope: NodeScope): Field | undefined {
  const { type, variant, through_tables, foreign_key, ...rest } = node.relationship ?? {};
  const { catalog, untyped, notes } = scope;
  notes.leftOver(rest);
  const { relation, many, outward } = findRelation(parent, node, catalog, notes);
  const fields = fieldsOf(node, scope);
  const isUnlisted = !node.columns?.length && !catalog(tableOf(node));
  if (isUnlisted)
    notes.add('dropped', `The columns of ${node.table}: the schema lists none, and only the database knows them.`);

  if (variant !== 'scalar') {
    if (many && relation.through) return { name, kind: 'many_to_many', ...relation, through: relation.through, fields };
    if (many) return { name, kind: 'has_many', ...relation, fields };
    return outward ? { name, kind: 'belongs_to', ...relation, fields } : { name, kind: 'has_one', ...relation, fields };
  }
  if (isUnlisted) return undefined;
  const [leaf, ...others] = fields as [Leaf, ...Field[]];
  for (const other of others) notes.add('dropped', `"${other.name}": a scalar relationship holds one column.`);
  const operand = leaf.kind === 'sql' ? { sql: leaf.sql } : { column: leaf.column ?? leaf.name };
  const typed = leaf.array
    ? { type: 'json' as const }
    : { type: leaf.type, variants: leaf.variants, values: leaf.values, dimensions: leaf.dimensions };
  const value = { name, ...relation, ...operand, ...typed, options: leaf.options };
  const field: Field = many ? { ...value, kind: 'values' } : { ...value, kind: 'value' };
  if (untyped.delete(leaf)) untyped.add(field);
  return field;
}
