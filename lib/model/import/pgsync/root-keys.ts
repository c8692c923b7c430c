// What an entry takes from its root node besides its fields: its key, its routing, and the tables behind its view.

import { intersection, isEqual, isSubset, zip } from 'es-toolkit';
import type { Table } from '@/lib/model/catalog';
import { columnOf, isColumnField, type Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf, type Hop, type Relation, type TableName } from '@/lib/model/definition/relation';
import { sameTable, tableKeys } from '@/lib/model/suggestions/table-names';
import type { Catalog, Notes } from '../conversion';
import { keysBetween, tableNamed } from './find-relation';
import type { PgsyncNode } from './schema';

/** The types whose text is the same in Python and in Postgres. */
const PLAIN_KEYS = ['int2', 'int4', 'int8', 'text', 'varchar', 'citext', 'uuid', 'date'];

/** PGSync's id is the primary key with its columns in alphabetical order. `primary_key` counts only where there is none. */
export function keyOf(
  node: PgsyncNode,
  table: Table | undefined,
  notes: Notes,
): Pick<IndexEntry, 'key' | 'keyDelimiter'> {
  const declared = node.primary_key ?? [];
  const key = table?.primaryKey.length ? [...table.primaryKey].sort() : declared;
  if (declared.length > 0 && !isEqual(key, declared)) {
    notes.add(
      'dropped',
      `"primary_key". PGSync ignores it too, since ${node.table} has one: the id is ${key.join('|')}.`,
    );
  }
  if (!table) {
    notes.add(
      'guessed',
      'The id. PGSync puts the columns of a primary key in alphabetical order; name the source to have them read.',
    );
  }
  for (const { name, type } of table?.columns.filter((column) => key.includes(column.name)) ?? []) {
    if (!PLAIN_KEYS.includes(type.base) && !type.enumLabels)
      notes.add('differs', `An id may spell the ${type.display} of "${name}" another way than PGSync does.`);
    else if (key.length > 1 && type.category === 'S')
      notes.add('differs', `Where "${name}" holds a "|", the id is encoded, so that two rows cannot share one.`);
  }
  return {
    key: key.length === 0 || isEqual(key, table?.primaryKey) ? undefined : key,
    keyDelimiter: key.length === 1 ? undefined : '|',
  };
}

/** PGSync routes by a field of the finished document, and Indexloom by a column of the root. */
export function routingOf(
  name: string | undefined,
  fields: Field[],
  allColumns: boolean,
  notes: Notes,
): string | undefined {
  if (name === undefined) return undefined;
  const field = fields.find((candidate) => candidate.name === name);
  if (field && isColumnField(field)) return columnOf(field);
  if (!field && allColumns) return name;
  notes.add(
    'dropped',
    `"routing": "${name}" is not a plain column of the root, so documents are routed by their id, and a search with a routing value would miss some. Set "routing" to a column.`,
  );
  return undefined;
}

/** `base_tables` names the tables behind a view, but not how they are joined. So each join is a guess, or is left out. */
export function followsOf(node: PgsyncNode, key: string[], catalog: Catalog, notes: Notes): Relation[] | undefined {
  const bases = (node.base_tables ?? []).map((name) => tableNamed(name, tableOf(node)));
  if (bases.length === 0) return undefined;
  const view = catalog(tableOf(node));
  const main = mainTable(view, bases, key, catalog);
  if (view && view.kind !== 'view') {
    const reason =
      view.kind === 'materialized_view'
        ? 'Indexloom does not refresh a materialized view. Refresh it yourself, and live sync finds the changes by passes.'
        : `${view.table} is not a view.`;
    notes.add('dropped', `"base_tables": ${reason}`);
    return undefined;
  }
  const start = main && { ...tableKeys(main), match: Object.fromEntries(zip(key, key)) };
  const follows = bases.flatMap((base): Relation[] => {
    const relation: Relation | undefined = start && (sameTable(base, main) ? start : joinedTo(start, base, catalog));
    if (relation) {
      const near = relation.through ? main!.table : node.table;
      const join = Object.entries(relation.match).map(([from, to]) => `${near}.${from} = ${base.table}.${to}`);
      notes.add(
        'guessed',
        `The view reads ${base.table} by ${join.join(' and ')}. Compare "follows" with its definition.`,
      );
    } else {
      const advice = view ? 'Add it under "follows"' : 'Name the source, or add it under "follows"';
      notes.add(
        'dropped',
        `${base.table} in "base_tables": its join cannot be known. ${advice}; until then, the view is followed by passes.`,
      );
    }
    return relation ? [relation] : [];
  });
  return follows.length > 0 ? follows : undefined;
}

/** The table whose primary key is the view's. Where several have an `id`, it is the one that gives the most columns. */
function mainTable(
  view: Table | undefined,
  bases: TableName[],
  key: string[],
  catalog: Catalog,
): TableName | undefined {
  const tables = bases.flatMap((base) => catalog(base) ?? []);
  if (key.length === 0) return undefined;
  if (!view) return bases.length === 1 ? bases[0] : undefined;
  const names = ({ columns }: Table): string[] => columns.map(({ name }) => name);
  const shared = (table: Table): number => intersection(names(table), names(view)).length;
  const [best, next] = tables
    .filter(({ primaryKey }) => primaryKey.length === key.length && isSubset(key, primaryKey))
    .sort((one, other) => shared(other) - shared(one));
  return best && (!next || shared(next) < shared(best)) ? tableOf(best) : undefined;
}

/** By the one foreign key between the two, whichever of them holds it. */
function joinedTo(through: Hop, base: TableName, catalog: Catalog): Relation | undefined {
  const [key, ...others] = keysBetween(tableOf(through), base, catalog);
  if (!key || others.length > 0) return undefined;
  const [near, far] = sameTable(key.to, base) ? [key.from, key.to] : [key.to, key.from];
  return { through, ...tableKeys(base), match: Object.fromEntries(zip(near.columns, far.columns)) };
}
