import { takeWhile } from 'es-toolkit';
import {
  DEFAULT_MAX_DEPTH,
  pathIn,
  type Filter,
  type Hop,
  type Matching,
  type Order,
} from '@/lib/model/definition/relation';
import type { SourceColumn, SourceTable } from '../catalog/describe-tables';
import { compareColumns } from '../join-condition';
import { quoteText } from '../quote';
import { columnOperand, elementOf, familyOf, findColumn, numberedItems, type Operand } from './operand';

// A join is one value for both of its directions: documents are built along it, and `backwards` gives the way from a
// changed row to its documents. Both come from the same ends, so they cannot disagree on which rows match.

/** One side of a pair of columns: one key, an array of keys, or JSON with a key or an array of them at a path. */
export type End = { column: string } & ({ kind: 'value' | 'array' } | { kind: 'json'; path: string[] });

export interface Pair {
  near: End;
  far: End;
  /** Of a nearer row: its key, ready to compare, or else the array of its keys. */
  known: string;
  /** Makes one item of that array ready to compare. */
  convert(item: string): string;
  /** A farther row's key, or one of its keys once `farItems` has spread them. */
  sought: string;
  /** The FROM item that spreads a farther row's keys, where it has several. */
  farItems?: string;
  /** Whether a farther row has this key, written so that an index can tell wherever the types allow. */
  search(key: string): string;
  /** Whether one can: a B-tree for one key, and GIN for several. */
  indexable: boolean;
  /** The two columns have one type and collation. */
  alike: boolean;
}

/** What the catalog says of one hop. */
export interface Join {
  near: SourceTable;
  far: SourceTable;
  pairs: Pair[];
  /** A farther row that fails these is not reached. */
  filters: Filter[];
  /** Each side has one key in each column, and they are alike. */
  alike: boolean;
  /** Whether an index of the farther table finds the matching rows, or narrows them by some of the columns. */
  indexed: 'yes' | 'partly' | 'no';
  /** At most one farther row matches. */
  unique: boolean;
  orderBy: Order[];
  tree?: Tree;
}

/** How a hop goes on from the rows that it reaches. */
export interface Tree {
  again: Join;
  maxDepth: number;
  farthestFirst: boolean;
  /** Rows that fail these are walked through, and left out. */
  kept: Filter[];
}

const INTEGER_BITS: Record<string, number> = { int2: 16, int4: 32, int8: 64 };
/** What Postgres takes for a position in an array, which containment cannot ask for. */
const POSITION = /^\s*[-+]?\d+$/;

export function joinOf(near: SourceTable, far: SourceTable, hop: Omit<Hop, 'table'>): Join {
  const { repeat, filters = [], orderBy = [] } = hop;
  const ends = Object.entries(hop.match).map(([from, to]) => endsOf(hop, findColumn(near, from), findColumn(far, to)));
  if (!repeat) return { ...joinEnds(near, far, ends, filters), orderBy };
  const { maxDepth = DEFAULT_MAX_DEPTH, farthestFirst = false } = repeat;
  const tree = { again: joinOf(far, far, repeat), maxDepth, farthestFirst, kept: filters };
  return { ...joinEnds(near, far, ends, repeat.filters ?? []), unique: false, orderBy, tree };
}

/** From farther rows to the nearer ones that join them. It has no filters, which would hide a row that has just left. */
export function backwards({ near, far, pairs }: Join): Join {
  return joinEnds(
    far,
    near,
    pairs.map((pair) => [pair.far, pair.near]),
    [],
  );
}

export function columnsOf({ pairs }: Join, side: 'near' | 'far'): string[] {
  return pairs.map((pair) => pair[side].column);
}

/** Whether a row on that side may hold several keys. */
export function hasList({ pairs }: Join, side: 'near' | 'far'): boolean {
  return pairs.some((pair) => pair[side].kind !== 'value');
}

/** One key on each side, and no walk onwards. */
export function isPlain(join: Join): boolean {
  return !join.tree && !hasList(join, 'near') && !hasList(join, 'far');
}

export function describePair(join: Join, { near, far }: Pair): string {
  const columns = [findColumn(join.near, near.column), findColumn(join.far, far.column)];
  return columns.map(({ name, type }) => `"${name}" is ${type.display}`).join(' and ');
}

/** Two arrays are one key each, and are compared whole. */
function endsOf(matching: Matching, near: SourceColumn, far: SourceColumn): [End, End] {
  const endOf = ({ name: column, type }: SourceColumn, other: SourceColumn): End => {
    const path = pathIn(matching, column);
    if (path && familyOf(type) === 'json') return { column, kind: 'json', path };
    return { column, kind: type.array && !other.type.array ? 'array' : 'value' };
  };
  return [endOf(near, far), endOf(far, near)];
}

function joinEnds(near: SourceTable, far: SourceTable, ends: [End, End][], filters: Filter[]): Join {
  const pairs = ends.map(([from, to], at) => pairOf(near, far, from, to, `_far$${at}`));
  const usable = pairs.filter(({ indexable }) => indexable).map((pair) => pair.far);
  const searchable = usable.filter(({ kind }) => kind === 'value').map(({ column }) => column);
  const fixed = filters.flatMap((filter) => ('op' in filter && filter.op === 'eq' ? [filter.column] : []));
  const given = [...searchable, ...fixed];
  const leads = far.indexes.map(({ columns }) => takeWhile(columns, (column) => given.includes(column)));
  const single = isUnique(far, given);
  const whole =
    single ||
    usable.some(({ kind, column }) => kind !== 'value' && far.ginColumns.includes(column)) ||
    leads.some((lead) => pairs.every((pair) => pair.far.kind === 'value' && lead.includes(pair.far.column)));
  const partial = leads.some((lead) => searchable.some((column) => lead.includes(column)));
  return {
    near,
    far,
    pairs,
    filters,
    alike: pairs.every(({ alike }) => alike),
    indexed: whole ? 'yes' : partial ? 'partly' : 'no',
    unique: single && pairs.every((pair) => pair.near.kind === 'value'),
    orderBy: [],
  };
}

function pairOf(nearTable: SourceTable, farTable: SourceTable, near: End, far: End, alias: string): Pair {
  const [from, to] = [keysOf(nearTable, near), keysOf(farTable, far)];
  const [known, sought] = [keyOf(nearTable, near), keyOf(farTable, far)];
  const { known: convert, sought: prepare, indexable, alike } = compareColumns(known, sought);
  const pair = { near, far, convert, known: near.kind === 'value' ? convert(from.sql) : from.sql };
  if (far.kind === 'value') {
    const key = prepare(to.sql);
    return {
      ...pair,
      sought: key,
      search: (value) => `${key} = ${value}`,
      indexable,
      alike: alike && near.kind === 'value',
    };
  }
  const farItems = itemsSql(to, alias);
  const key = prepare(`${alias}.key$`);
  const among = (value: string): string => `exists (select from ${farItems} where ${key} = ${value})`;
  const spread = { ...pair, sought: key, farItems, alike: false };
  if (far.kind === 'json') {
    const column = columnOperand(farTable, far.column);
    if (column.type.base !== 'jsonb' || far.path.some((step) => POSITION.test(step)))
      return { ...spread, search: among, indexable: false };
    const search = (value: string): string => `${jsonContains(column.sql, far.path, value)} and ${among(value)}`;
    return { ...spread, search, indexable: true };
  }
  // Containment needs the key in the items' own type, which it must reach without being rounded.
  const exact = known.type.cast === sought.type.cast || /^(int[248]|uuid|text|varchar)$/.test(sought.type.base);
  if (!indexable || !exact) return { ...spread, search: among, indexable: false };
  return { ...spread, search: (value) => arrayContains(to, value), indexable: true };
}

/** The key of a row, or the array of its keys. Those in JSON are text, whether or not they have quotes. */
export function keysOf(table: SourceTable, end: End): Operand {
  const column = columnOperand(table, end.column);
  if (end.kind !== 'json') return column;
  const found = `(${column.sql}::jsonb #> array[${end.path.map(quoteText).join(', ')}]::text[])`;
  const items = `array(select _each$.item$ #>> '{}' from jsonb_array_elements(${found}) _each$ (item$) where jsonb_typeof(_each$.item$) not in ('object', 'array'))`;
  const sql = `(case jsonb_typeof(${found}) when 'array' then ${items} when 'object' then null else array[${found} #>> '{}'] end)`;
  return { sql, type: { display: 'text[]', cast: 'text[]', base: 'text', category: 'S', array: true } };
}

/** The type and collation of one key. */
export function keyOf(table: SourceTable, end: End): Omit<Operand, 'sql'> {
  const keys = keysOf(table, end);
  return end.kind === 'value' ? keys : elementOf(keys, '');
}

/** A FROM item that gives each item of an array as `key$`, and its position as `place$`. */
export function itemsSql({ sql, type }: Pick<Operand, 'sql' | 'type'>, alias: string): string {
  const items = type.category === 'C' ? numberedItems(sql) : `unnest(${sql}) with ordinality`;
  return `lateral ${items} ${alias} (key$, place$)`;
}

/** The operator is named in full, since that of the intarray extension refuses an array with a null. */
function arrayContains({ sql, type }: Operand, key: string): string {
  const bits = INTEGER_BITS[type.base] ?? 64;
  const item =
    bits < 64 ? `case when ${key} between ${-(2 ** (bits - 1))} and ${2 ** (bits - 1) - 1} then ${key} end` : key;
  return `${sql} operator(pg_catalog.@>) array[${item}]::${type.cast}`;
}

/** True for every row that has the key at the path: with or without quotes, alone or in an array. GIN can tell it. */
function jsonContains(column: string, path: string[], key: string): string {
  const quoted = `to_jsonb(${key})`;
  const bare = `case when ${key} collate "C" ~ '^(-?(0|[1-9][0-9]*)([.][0-9]+)?|true|false)$' then ${key}::jsonb else ${quoted} end`;
  const forms = [quoted, bare]
    .flatMap((value) => [value, `jsonb_build_array(${value})`])
    .map((value) => path.reduceRight((inner, step) => `jsonb_build_object(${quoteText(step)}, ${inner})`, value));
  return `${key} is not null and ${column} @> any (array[${forms.join(', ')}])`;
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
