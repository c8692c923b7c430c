import { isEqual, isSubset, uniqBy, zip } from 'es-toolkit';
import pluralize from 'pluralize';
import type { ForeignKey, Table } from '@/lib/model/catalog';
import { hopsOf, tableOf, type Hop, type Relation, type TableName } from '@/lib/model/definition/relation';
import { sameTable, tableKeys } from '@/lib/model/suggestions/table-names';
import type { Catalog, Notes } from '../conversion';
import type { PgsyncNode } from './schema';

interface Join {
  match: Hop['match'];
  /** The nearer row holds the key, so it finds one row at most. */
  outward: boolean;
}

export interface FoundJoin {
  relation: Relation;
  many: boolean;
  outward: boolean;
}

/** PGSync leaves joins to the foreign keys. Without a catalog, they are guessed from the usual names and listed. */
export function findRelation(parent: PgsyncNode, node: PgsyncNode, catalog: Catalog, notes: Notes): FoundJoin {
  const { type, through_tables: named = [], foreign_key: given } = node.relationship ?? {};
  const [near, far] = [tableOf(parent), tableOf(node)];
  const pairs =
    given?.parent?.length && given.parent.length === given.child?.length && named.length === 0
      ? zip(given.parent, given.child)
      : undefined;
  if (given && !pairs) {
    notes.add(
      'dropped',
      '"foreign_key": it needs as many parent as child columns, and no through table. Check "match".',
    );
  }
  const { relation, outward } = pairs
    ? declaredRelation(near, far, pairs, catalog, notes)
    : impliedRelation(near, node, catalog, notes);
  // Through a table, PGSync gives a list whatever the type says.
  const many = relation.through !== undefined || (type ? type === 'one_to_many' : !outward);

  const [first, second] = hopsOf(relation) as [Hop, ...Hop[]];
  if (!second && sameTable(near, far)) {
    const join = Object.entries(first.match).map(([from, to]) => `${to} is this row's ${from}`);
    notes.add(
      'differs',
      `It holds the ${many ? 'rows' : 'row'} whose ${join.join(' and whose ')}. Versions of PGSync disagree on a table that is its own child, so compare a document.`,
    );
  }
  if (!many && !outward && !isUnique(catalog(far), Object.values(first.match))) {
    notes.add('differs', `If several rows of ${far.table} match, the first by key is taken. PGSync takes any one.`);
  }
  if (second && named.length > 0) noteJunction(first, second, catalog, notes);
  return { relation, outward, many };
}

function declaredRelation(
  near: TableName,
  far: TableName,
  pairs: [string, string][],
  catalog: Catalog,
  notes: Notes,
): Omit<FoundJoin, 'many'> {
  const match = Object.fromEntries(pairs);
  const [parents, children] = [Object.keys(match), Object.values(match)];
  if (!isEqual(match, Object.fromEntries(zip([...parents].sort(), [...children].sort())))) {
    notes.add(
      'differs',
      'The columns of "foreign_key" are paired as written. Older versions of PGSync sort each list first.',
    );
  }
  const named = [...parents, ...children];
  const other = keysBetween(near, far, catalog).find(({ from }) => !isSubset(named, from.columns));
  if (other) {
    notes.add('differs', `It joins by "foreign_key" alone. Newer versions of PGSync also join by ${other.name}.`);
  }
  return { relation: { ...tableKeys(far), match }, outward: isEqual(children, catalog(far)?.primaryKey ?? ['id']) };
}

function impliedRelation(near: TableName, node: PgsyncNode, catalog: Catalog, notes: Notes): Omit<FoundJoin, 'many'> {
  const { type, through_tables: named = [] } = node.relationship ?? {};
  const far = tableOf(node);
  const junctions = named.length > 0 ? named.map((name) => tableNamed(name, far)) : impliedJunction(near, far, catalog);
  const tables = [...junctions, far];
  const used = new Set<string>();
  const joins = tables.map((to, position) => {
    const from = tables[position - 1] ?? near;
    // A table that is its own child gives the rows that point at this one, even as `one_to_one`.
    const outward = junctions.length > 0 ? position > 0 : type !== 'one_to_many' && !sameTable(from, to);
    return findJoin({ from, to, outward }, used, catalog, notes);
  });
  const hops = zip(tables, joins).map(([table, { match }]): Hop => ({ ...tableKeys(table), match }));
  const through = hops.length > 2 ? hops.slice(0, -1) : hops.length === 2 ? hops[0] : undefined;
  return { relation: { through, ...hops.at(-1)! }, outward: joins.every((join) => join.outward) };
}

/** PGSync gives an item for each row of the junction, and Indexloom one for each row that they lead to. */
function noteJunction(hop: Hop, next: Hop, catalog: Catalog, notes: Notes): void {
  const junction = catalog(tableOf(hop));
  const pointers = Object.keys(next.match);
  if (!isUnique(junction, [...Object.values(hop.match), ...pointers])) {
    notes.add('differs', `If ${hop.table} links two rows twice, the item is there once. PGSync repeats it.`);
  }
  if (junction?.columns.some(({ name, nullable }) => nullable && pointers.includes(name))) {
    notes.add('differs', `A row of ${hop.table} that points at nothing gives no item. PGSync gives a null.`);
  }
}

function isUnique(table: Table | undefined, columns: string[]): boolean {
  return table?.indexes.some((index) => index.unique && isSubset(columns, index.columns)) ?? false;
}

/** A through table or a base table is in its node's schema, unless it is written as `schema.table`. */
export function tableNamed(name: string, { schema }: TableName): TableName {
  const [first = '', second] = name.split(/\.(.*)/);
  return second ? { schema: first, table: second } : { schema, table: name };
}

/** `used` keeps a junction between a table and itself from taking the same key in both directions. */
function findJoin(
  { from, to, outward }: { from: TableName; to: TableName; outward: boolean },
  used: Set<string>,
  catalog: Catalog,
  notes: Notes,
): Join {
  const keys = keysBetween(from, to, catalog).filter((key) => !used.has(nameOf(key)));
  const holdsKey = (table: TableName) => (key: ForeignKey) => sameTable(key.from, table);
  const preferred = keys.filter(holdsKey(outward ? from : to));
  const [key] = preferred.length > 0 ? preferred : keys;
  if (!key) {
    const pointer = (table: TableName): string =>
      `${sameTable(from, to) ? 'parent' : pluralize.singular(table.table)}_id`;
    const [nearColumn, farColumn] = outward ? [pointer(to), 'id'] : ['id', pointer(from)];
    const reason = catalog(to) ? 'no foreign key links them' : 'the database was not asked';
    notes.add('guessed', `The join ${from.table}.${nearColumn} = ${to.table}.${farColumn}, since ${reason}.`);
    return { match: { [nearColumn]: farColumn }, outward };
  }
  used.add(nameOf(key));
  if (keys.length > 1)
    notes.add('guessed', `Several foreign keys link ${from.table} and ${to.table}; ${key.name} is used.`);
  const pointsOut = preferred.length > 0 ? outward : !outward;
  const [nearEnd, farEnd] = pointsOut ? [key.from, key.to] : [key.to, key.from];
  return { match: Object.fromEntries(zip(nearEnd.columns, farEnd.columns)), outward: pointsOut };
}

export function keysBetween(one: TableName, other: TableName, catalog: Catalog): ForeignKey[] {
  const links = ({ from, to }: ForeignKey): boolean =>
    (sameTable(from, one) && sameTable(to, other)) || (sameTable(from, other) && sameTable(to, one));
  return uniqBy([one, other].flatMap((table) => catalog(table)?.foreignKeys ?? []).filter(links), nameOf);
}

/** The one table that points at both, where no key links them directly. */
function impliedJunction(near: TableName, far: TableName, catalog: Catalog): TableName[] {
  if (keysBetween(near, far, catalog).length > 0) return [];
  const referrers = (table: TableName): TableName[] =>
    (catalog(table)?.foreignKeys ?? []).filter((key) => sameTable(key.to, table)).map((key) => tableOf(key.from));
  const shared = referrers(near).filter((table) => referrers(far).some((other) => sameTable(table, other)));
  return shared.length === 1 ? shared : [];
}

function nameOf({ name, from }: ForeignKey): string {
  return JSON.stringify([from.schema, from.table, name]);
}
