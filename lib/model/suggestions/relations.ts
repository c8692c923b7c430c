import { countBy, invert, isSubset } from 'es-toolkit';
import pluralize from 'pluralize';
import { z } from 'zod';
import type { ForeignKey, Table } from '../catalog';
import { relationKeys, tableOf, type Hop, type Repeat } from '../definition/relation';
import { plainName, positionColumn } from './column-names';
import { listRelations } from './list-relations';
import { sameTable, tableKeys } from './table-names';

export const foundRelationSchema = z.object({
  /** A name for the field that would embed it. */
  name: z.string(),
  kind: z.enum(['belongs_to', 'has_one', 'has_many', 'many_to_many']),
  relation: z.object(relationKeys),
  /** Set where the keys are in an array or in JSON, which no constraint vouches for. */
  held: z.enum(['array', 'json']).optional(),
});
export type FoundRelation = z.infer<typeof foundRelationSchema>;

/** The relations of a table in both directions, by foreign keys and by the names of columns, among its `neighbours`. */
export function discoverRelations(table: Table, neighbours: Table[]): FoundRelation[] {
  const parents = outgoing(table).map((key) => ({
    name: roleOf(key),
    kind: 'belongs_to' as const,
    relation: hop(key.from, key.to),
    role: key.name,
  }));
  const children = neighbours.flatMap((referrer) =>
    outgoing(referrer)
      .filter((key) => sameTable(key.to, table))
      .flatMap((key) => pointingBack(table, referrer, key).map((found) => ({ ...found, role: roleOf(key) }))),
  );
  const others = [...children, ...treeRelations(table, neighbours), ...listRelations(table, neighbours)];
  const found = [...parents, ...others.toSorted((one, other) => one.name.localeCompare(other.name))];
  const uses = countBy(found, ({ name }) => `name ${name}`);
  return found.map(({ role, ...relation }) => {
    const ambiguous = relation.kind !== 'belongs_to' && (uses[`name ${relation.name}`] ?? 0) > 1;
    return ambiguous ? { ...relation, name: `${relation.name}_by_${role}` } : relation;
  });
}

/** A join made by hand. What is unique on either side tells how many rows it finds. */
export function handMadeRelation(near: Table, far: Table, match: Hop['match']): FoundRelation {
  const relation = { ...tableKeys(far), match };
  const name = withoutPrefix(far.table, near.table);
  const listed = near.columns.some(({ name, type }) => type.array && Object.hasOwn(match, name));
  if (listed || !coversKey(far, Object.values(match))) return { name: pluralize(name), kind: 'has_many', relation };
  const kind = coversKey(near, Object.keys(match)) ? 'has_one' : 'belongs_to';
  return { name: pluralize.singular(name), kind, relation };
}

/** The columns that most likely join two tables: by a foreign key, else by the naming habit, else by their keys. */
export function likelyMatch(near: Table, far: Table): Hop['match'] {
  const outwardKey = outgoing(near).find((key) => sameTable(key.to, far));
  if (outwardKey) return hop(outwardKey.from, outwardKey.to).match;
  const inwardKey = outgoing(far).find((key) => sameTable(key.to, near));
  if (inwardKey) return hop(inwardKey.to, inwardKey.from).match;
  const listed = listRelations(near, [near, far]).find(
    ({ held, relation }) => held === 'array' && sameTable(tableOf(relation), far),
  );
  if (listed) return listed.relation.match;
  const keyOf = (table: Table): string => table.primaryKey[0] ?? table.columns[0]?.name ?? 'id';
  const pointer = (from: Table, to: Table): string | undefined =>
    from.columns.find(
      ({ name }) => plainName(name) === `${pluralize.singular(plainName(to.table))}_id` && name !== keyOf(from),
    )?.name;
  const outward = pointer(near, far);
  return outward ? { [outward]: keyOf(far) } : { [keyOf(near)]: pointer(far, near) ?? keyOf(far) };
}

function pointingBack(table: Table, referrer: Table, key: ForeignKey): FoundRelation[] {
  const relation = hop(key.to, key.from);
  const name = withoutPrefix(referrer.table, table.table);
  if (coversKey(referrer, key.from.columns)) return [{ name: pluralize.singular(name), kind: 'has_one', relation }];

  const children = sameTable(referrer, table) && roleOf(key) === 'parent';
  const rows: FoundRelation = { name: children ? 'children' : pluralize(name), kind: 'has_many', relation };
  const others = outgoing(referrer).filter((other) => other !== key);
  const linksOnly = others.length === 1 && !hasPayload(referrer);
  const position = positionColumn(referrer)?.name;
  const through = position === undefined ? relation : { ...relation, orderBy: [{ column: position }] };
  const links = others
    .filter((other) => linksOnly || coversKey(referrer, [...key.from.columns, ...other.from.columns]))
    .map((other): FoundRelation => ({
      name: pluralize(roleOf(other)),
      kind: 'many_to_many',
      relation: { through, ...hop(other.from, other.to) },
    }));
  return linksOnly ? links : [rows, ...links];
}

/** How a table's rows most likely lead to their parents, where it points at itself. */
export function parentMatch(table: Table): Hop['match'] | undefined {
  const loops = outgoing(table).filter((key) => sameTable(key.to, table));
  const key = loops.find((loop) => /parent/i.test(roleOf(loop))) ?? loops[0];
  return key && hop(key.from, key.to).match;
}

/** The table's own ancestors and descendants, and the path to each row that it points at in a tree. */
function treeRelations(table: Table, neighbours: Table[]): (FoundRelation & { role: string })[] {
  const tree = (name: string, relation: Hop, repeat: Repeat): FoundRelation & { role: string } => ({
    ...{ name, kind: 'has_many', role: 'tree' },
    relation: { ...relation, repeat },
  });
  const paths = outgoing(table).flatMap((key) => {
    const far = neighbours.find((other) => sameTable(other, key.to) && !sameTable(other, table));
    const match = far && parentMatch(far);
    // Users who were created by other users are no tree.
    if (!match || !/parent/i.test(Object.keys(match).join())) return [];
    return [tree(`${roleOf(key)}_path`, hop(key.from, key.to), { match, farthestFirst: true })];
  });
  const up = parentMatch(table);
  if (!up) return paths;
  const down = invert(up);
  return [
    ...paths,
    tree('ancestors', { ...tableKeys(table), match: up }, { match: up, farthestFirst: true }),
    tree('descendants', { ...tableKeys(table), match: down }, { match: down }),
  ];
}

/** Whether many documents share each of its rows, as they do a brand or a tag. */
export function isShared({ kind, relation, held }: FoundRelation): boolean {
  return kind === 'belongs_to' || kind === 'many_to_many' || held !== undefined || relation.repeat !== undefined;
}

function outgoing(table: Table): ForeignKey[] {
  return table.foreignKeys.filter((key) => sameTable(key.from, table));
}

function hop(near: ForeignKey['from'], far: ForeignKey['to']): Hop {
  const pairs = near.columns.map((column, position) => [column, far.columns[position] ?? column] as const);
  return { ...tableKeys(far), match: Object.fromEntries(pairs) };
}

function uniqueKeys(table: Table): string[][] {
  const keys = [table.primaryKey, ...table.indexes.filter((index) => index.unique).map((index) => index.columns)];
  return keys.filter((key) => key.length > 0);
}

function coversKey(table: Table, columns: string[]): boolean {
  return uniqueKeys(table).some((key) => isSubset(columns, key));
}

/** Whether a table holds more than its links, its own id, its position and the times it was written. */
function hasPayload(table: Table): boolean {
  const structural = new Set([
    ...table.primaryKey,
    positionColumn(table)?.name,
    ...outgoing(table).flatMap((key) => key.from.columns),
  ]);
  return table.columns.some((column) => !structural.has(column.name) && column.type.category !== 'D');
}

/** What the row pointed at is to the row that points: `author` for `author_id`. */
function roleOf(key: ForeignKey): string {
  const [column = '', ...others] = key.from.columns;
  const role = column.replace(/(_(id|uuid|fk|key|code)|I[dD])$/, '');
  const row = pluralize.singular(key.to.table);
  if (others.length > 0 || role === '') return row;
  if (role !== column) return role;
  // The column keeps its own name as a field, so `created_by` gives `created_by_user`.
  return /_(by|to)$/.test(plainName(column)) ? `${column}_${row}` : row;
}

/** Under `products`, `product_variants` are just `variants`. */
function withoutPrefix(name: string, owner: string): string {
  const prefix = `${pluralize.singular(plainName(owner))}_`;
  return plainName(name).startsWith(prefix) ? plainName(name).slice(prefix.length) : name;
}
