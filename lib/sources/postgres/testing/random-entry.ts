import { isSubset, uniq } from 'es-toolkit';
import { TRANSFORMS, type Field, type FieldType } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Scalar } from '@/lib/model/definition/primitives';
import type { Filter, Hop, Order, Relation, Repeat } from '@/lib/model/definition/relation';
import {
  CHAPTER_SCORE,
  CONDITIONS,
  EDGES,
  EXPRESSIONS,
  randomValue,
  RATED_BOOKS,
  TABLES,
  type ColumnKind,
  type Edge,
} from './library';
import type { Random } from './random';

const FIELD_TYPES: Record<ColumnKind, FieldType[]> = {
  id: ['long', 'keyword'],
  id_text: ['keyword'],
  subject: ['keyword'],
  small: ['short', 'double', 'boolean'],
  decimal: ['decimal', 'double'],
  word: ['text'],
  flag: ['boolean', 'integer'],
  day: ['date'],
  words: ['keyword'],
  ids: [],
  json: [],
};

export interface EntryOptions {
  table?: string;
  /** Whether books are read through a query. */
  query?: boolean;
  /** Whether some documents may be rejected, by a required field, a failed cast or a tree that is too deep. */
  rejections?: boolean;
}

/** A mapping over the library's tables, with any kind of field, filter, order and limit. */
export function randomEntry(random: Random, options: EntryOptions = {}): IndexEntry {
  const sometimes = <Item>(probability: number, make: () => Item) => (random.chance(probability) ? make() : undefined);
  const columnsOf = (table: string) =>
    Object.entries(TABLES[table]!.columns).filter(([, kind]) => FIELD_TYPES[kind].length > 0);
  const scalarColumn = (table: string) => random.pick(columnsOf(table).filter(([, kind]) => kind !== 'words'));

  function filter(table: string, depth: number): Filter {
    const [column, kind] = scalarColumn(table);
    const value = () => randomValue(random, kind) as Scalar;
    const ordered = kind !== 'id_text' && kind !== 'subject';
    const plain: (() => Filter)[] = [
      () => ({
        column,
        op: random.pick(ordered ? ['eq', 'neq', 'lt', 'lte', 'gt', 'gte'] : ['eq', 'neq']),
        value: value(),
      }),
      () => ({ column, op: random.pick(['in', 'not_in']), value: random.times(0, 4, value) }),
      () => ({ column, op: random.pick(['is_null', 'is_not_null', 'is_not_null']) }),
      () => ({ column: 'score', op: 'between', value: [random.int(0, 1), random.int(1, 3)] }),
      () => ({ column: 'name', op: random.pick(['like', 'ilike']), value: random.pick(['%a%', 'a_h', '%']) }),
      () => ({ raw: random.pick(Object.keys(CONDITIONS)) }),
    ];
    const nested: (() => Filter)[] = [
      () => ({ any: random.times(1, 3, () => filter(table, depth - 1)) }),
      () => ({ not: filter(table, depth - 1) }),
      () => ({ exists: relation(table, depth - 1) }),
    ];
    return random.pick(depth > 0 ? [...plain, ...nested] : plain)();
  }

  function relation(near: string, depth: number, hops = random.pick([1, 1, 1, 2, 2, 3])): Relation {
    let from = near;
    const path = random.times(hops, hops, (): Hop => {
      const { to, match, matchPath } = random.pick(EDGES.filter((edge) => edge.from === from));
      from = to;
      return {
        table: to,
        match,
        matchPath,
        repeat: repeat(to, depth),
        filters: sometimes(0.2, () => [filter(to, depth)]),
      };
    });
    const through = path.slice(0, -1).map((hop) => ({ ...hop, orderBy: orderBy(hop.table) }));
    const when = sometimes(0.15, () => [filter(near, depth)]);
    return { ...path.at(-1)!, when, ...(hops > 1 && { through: hops === 2 ? through[0] : through }) };
  }

  function repeat(table: string, depth: number): Repeat | undefined {
    const loops = EDGES.filter(({ from, to }) => from === table && to === table);
    return sometimes(loops.length > 0 ? 0.35 : 0, () => ({
      match: random.pick(loops).match,
      maxDepth: options.rejections ? sometimes(0.25, () => random.int(1, 4)) : undefined,
      farthestFirst: sometimes(0.4, () => true),
      filters: sometimes(0.2, () => [filter(table, depth)]),
    }));
  }

  /** Groups by a join's columns, so that a relation can start from the group, or by any others. */
  function grouped(table: string, depth: number) {
    const sortable = columnsOf(table).flatMap(([column, kind]) => (/words|id_text/.test(kind) ? [] : column));
    const edges = EDGES.filter(({ from, match }) => from === table && isSubset(sortable, Object.keys(match)));
    const { to, match, matchPath } =
      edges.length > 0 && random.chance(0.5) ? random.pick(edges) : ({} as Partial<Edge>);
    const groupBy = match ? Object.keys(match) : uniq(random.times(1, 2, () => random.pick(sortable)));
    const type = (column: string) => FIELD_TYPES[TABLES[table]!.columns[column]!][0]!;
    const onward = to && match && { name: 'onward', table: to, match, matchPath, fields: fields(to, depth - 1) };
    return {
      groupBy,
      orderBy: sometimes(0.3, (): Order[] => [{ column: groupBy.at(-1)!, direction: 'desc' }]),
      limit: sometimes(0.3, () => 2),
      fields: [
        ...groupBy.map((name) => ({ name, type: type(name) })),
        ...random.times(1, 3, (position) => field(table, `f${position}`, 0, true)),
        ...(onward ? [{ ...onward, kind: 'has_many' as const }] : []),
      ],
    };
  }

  function orderBy(table: string): Order[] | undefined {
    const order = (): Order => ({
      column: random.pick(columnsOf(table).filter(([, kind]) => !/words|id_text/.test(kind)))[0],
      direction: sometimes(0.6, () => random.pick(['asc', 'desc'] as const)),
      nulls: sometimes(0.4, () => random.pick(['first', 'last'] as const)),
    });
    return sometimes(0.6, () => random.times(1, 2, order));
  }

  function field(table: string, name: string, depth: number, ofGroup = false): Field {
    const required = options.rejections ? sometimes(0.05, () => true) : undefined;
    const limit = sometimes(0.4, () => random.int(1, 3));
    const typed = ([column, kind]: [string, ColumnKind]) => ({
      column,
      type: options.rejections && kind === 'id_text' ? 'integer' : random.pick(FIELD_TYPES[kind]),
      transforms: /word/.test(kind)
        ? sometimes(0.4, () => random.times(1, 2, () => random.pick(TRANSFORMS)))
        : undefined,
    });
    const sql = { sql: random.pick(Object.keys(EXPRESSIONS)) };
    const number = random.chance(0.7) ? { column: 'score' } : sql;
    const fallback = sometimes(0.3, () => 9);
    const link = relation(table, 1);
    const far = ofGroup ? table : link.table;
    const over = ofGroup ? { filters: sometimes(0.3, () => [filter(table, 1)]) } : link;
    const own = random.pick(columnsOf(table));
    const leaves: (() => Field)[] = [
      () => ({ name, ...typed(own), array: own[1] === 'words', required }),
      () => ({ name, ...typed(scalarColumn(table)), required }),
      () => ({ name, kind: 'sql', ...sql, type: 'integer', default: fallback, required }),
      () => ({ name, kind: 'constant', value: randomValue(random, random.pick(['word', 'small', 'flag'])) }),
      () => ({ name, kind: 'geo', lat: 'score', lon: TABLES[table]!.key[0] }),
    ];
    if (table === 'books') leaves.push(() => ({ name, kind: 'sql', ...CHAPTER_SCORE.field, type: 'long' }));
    const aggregates: (() => Field)[] = [
      () => ({ name, kind: random.pick(['count', 'exists']), ...over }),
      () => ({ name, kind: random.pick(['sum', 'avg']), ...over, ...number, default: fallback, required }),
      () => ({
        name,
        kind: random.pick(['min', 'max']),
        ...over,
        ...random.pick([
          { ...number, type: 'long' },
          { column: 'name', type: 'text' },
        ] as const),
      }),
      () => ({ name, kind: 'ids', ...over, type: 'keyword' }),
      () => {
        const value = typed(random.pick(columnsOf(far)));
        // Postgres takes the limit, and cannot know which texts the worker will find equal.
        const distinct = random.chance(0.5) && !(limit && value.transforms?.includes('html_to_text'));
        return { name, kind: 'values', ...over, ...value, distinct, orderBy: orderBy(far), limit };
      },
      () => ({ name, kind: 'value', ...over, ...typed(scalarColumn(far)), orderBy: orderBy(far), required }),
    ];
    if (ofGroup) return random.pick(aggregates)();
    const many = (to: string) => ({
      orderBy: orderBy(to),
      limit,
      keyBy: sometimes(0.2, () => 'name'),
      fields: fields(to, depth - 1),
    });
    const parents: (() => Field)[] = [
      () => ({ name, kind: 'object', fields: fields(table, depth - 1) }),
      () => ({ name, kind: 'belongs_to', ...link, required, fields: fields(far, depth - 1) }),
      () => ({ name, kind: 'has_one', ...link, orderBy: orderBy(far), fields: fields(far, depth - 1) }),
      () => ({ name, kind: 'has_many', ...link, ...many(far) }),
      () => ({ name, kind: 'has_many', ...link, ...grouped(far, depth) }),
      () => {
        const linked = relation(table, 1, 2);
        return { name, kind: 'many_to_many', ...linked, through: linked.through!, ...many(linked.table) };
      },
    ];
    return random.pick(depth > 0 && random.chance(0.45) ? parents : [...leaves, ...aggregates])();
  }

  function fields(table: string, depth: number): Field[] {
    return random.times(1, 3 + depth, (position) => field(table, `f${position}`, depth));
  }

  const table = options.table ?? random.pick(['books', 'books', 'authors', 'chapters', 'editions', 'remarks']);
  const marker = columnsOf(table).find(([, kind]) => kind === 'day' || kind === 'flag')?.[0];
  const softDelete = () => ({ column: marker, when: sometimes(0.3, () => [filter(table, 0)]) });
  const entry: IndexEntry = {
    ...(table === 'books' && (options.query ?? random.chance(0.3)) ? RATED_BOOKS.entry : { table }),
    filters: sometimes(0.3, () => [filter(table, 2)]),
    softDelete: marker ? sometimes(0.4, softDelete) : undefined,
    fields: fields(table, random.int(1, 3)),
  };
  // Drops the keys that are undefined.
  return JSON.parse(JSON.stringify(entry));
}

/** Fields of a book with each shape of join, so that no run goes without one. */
export const EVERY_SHAPE: Field[] = [
  { name: 'listed', kind: 'ids', table: 'tags', match: { tag_ids: 'id' }, type: 'keyword' },
  { name: 'listing', kind: 'ids', table: 'books', match: { id: 'sequel_ids' }, type: 'keyword' },
  {
    name: 'by',
    kind: 'ids',
    table: 'authors',
    match: { meta: 'id' },
    matchPath: { meta: ['by', 'id'] },
    type: 'keyword',
  },
  { name: 'noted', kind: 'count', table: 'notes', match: { tag_ids: 'refs' }, matchPath: { refs: ['by', 'id'] } },
  ...[{ mentor_id: 'id' } as Hop['match'], { id: 'mentor_id' }].map((match, at): Field => ({
    ...{ name: `line_${at}`, kind: 'values', table: 'authors', match: { author_id: 'id' } },
    ...{ repeat: { match, farthestFirst: true }, column: 'name', type: 'text' },
  })),
  {
    name: 'ranked',
    kind: 'ids',
    through: { table: 'book_tags', match: { id: 'book_id' }, orderBy: [{ column: 'score', direction: 'desc' }] },
    table: 'tags',
    match: { tag_id: 'id' },
    type: 'keyword',
  },
  {
    name: 'grouped',
    kind: 'has_many',
    table: 'chapters',
    match: { id: 'book_id' },
    groupBy: ['active'],
    fields: [
      { name: 'active', type: 'boolean' },
      { name: 'total', kind: 'sum', column: 'score', type: 'long' },
    ],
  },
  { name: 'subquery', kind: 'sql', ...CHAPTER_SCORE.field, type: 'long' },
];
