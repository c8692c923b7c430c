import { isEqual, uniqBy, zip } from 'es-toolkit';
import pluralize from 'pluralize';
import type { ForeignKey } from '@/lib/model/catalog';
import { tableOf, type Hop, type Relation, type TableName } from '@/lib/model/definition/relation';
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
  const declared = given?.parent?.length && given.parent.length === given.child?.length && named.length === 0;
  if (given && !declared) {
    notes.add(
      'dropped',
      '"foreign_key": it needs as many parent as child columns, and no through table. Check "match".',
    );
  }
  if (declared) {
    const match = Object.fromEntries(zip(given.parent ?? [], given.child ?? []));
    const outward = isEqual(given.child, catalog(far)?.primaryKey ?? ['id']);
    return { relation: { ...tableKeys(far), match }, outward, many: type ? type === 'one_to_many' : !outward };
  }

  const junctions =
    named.length > 0 ? named.map((name) => junctionNamed(name, far)) : impliedJunction(near, far, catalog);
  const tables = [...junctions, far];
  const used = new Set<string>();
  const joins = tables.map((to, position) => {
    const from = tables[position - 1] ?? near;
    const outward = junctions.length > 0 ? position > 0 : type !== 'one_to_many';
    return findJoin({ from, to, outward }, used, catalog, notes);
  });
  const hops = zip(tables, joins).map(([table, { match }]): Hop => ({ ...tableKeys(table), match }));
  const outward = joins.every((join) => join.outward);
  const through = hops.length > 2 ? hops.slice(0, -1) : hops.length === 2 ? hops[0] : undefined;
  return { relation: { through, ...hops.at(-1)! }, outward, many: type ? type === 'one_to_many' : !outward };
}

/** A through table is in its node's schema, unless it is written as `schema.table`. */
function junctionNamed(name: string, { schema }: TableName): TableName {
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
  const [key, ...others] = preferred.length > 0 ? preferred : keys;
  if (!key) {
    const pointer = (table: TableName): string => `${pluralize.singular(table.table)}_id`;
    const [nearColumn, farColumn] = outward ? [pointer(to), 'id'] : ['id', pointer(from)];
    const reason = catalog(to) ? 'no foreign key links them' : 'the database was not asked, or lacks the table';
    notes.add('guessed', `The join ${from.table}.${nearColumn} = ${to.table}.${farColumn}, since ${reason}.`);
    return { match: { [nearColumn]: farColumn }, outward };
  }
  used.add(nameOf(key));
  if (others.length > 0)
    notes.add('guessed', `Several foreign keys link ${from.table} and ${to.table}; ${key.name} is used.`);
  const pointsOut = preferred.length > 0 ? outward : !outward;
  const [nearEnd, farEnd] = pointsOut ? [key.from, key.to] : [key.to, key.from];
  return { match: Object.fromEntries(zip(nearEnd.columns, farEnd.columns)), outward: pointsOut };
}

function keysBetween(one: TableName, other: TableName, catalog: Catalog): ForeignKey[] {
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
