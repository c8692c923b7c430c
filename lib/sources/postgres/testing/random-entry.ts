import { TRANSFORMS, type Field, type FieldType } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Scalar } from '@/lib/model/definition/primitives';
import type { Filter, Hop, Order, Relation } from '@/lib/model/definition/relation';
import { CONDITIONS, EDGES, EXPRESSIONS, randomValue, TABLES, type ColumnKind } from './library';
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
};

export interface EntryOptions {
  table?: string;
  /** Whether some documents may be rejected, by a required field or a failed cast. */
  rejections?: boolean;
}

/** A mapping over the library's tables, with any kind of field, filter, order and limit. */
export function randomEntry(random: Random, options: EntryOptions = {}): IndexEntry {
  const sometimes = <Item>(probability: number, make: () => Item) => (random.chance(probability) ? make() : undefined);
  const columnsOf = (table: string) => Object.entries(TABLES[table]!.columns);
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
      const { to, match } = random.pick(EDGES.filter((edge) => edge.from === from));
      from = to;
      return { table: to, match, filters: sometimes(0.2, () => [filter(to, depth)]) };
    });
    const through = path.slice(0, -1);
    const when = sometimes(0.15, () => [filter(near, depth)]);
    return { ...path.at(-1)!, when, ...(hops > 1 && { through: hops === 2 ? through[0] : through }) };
  }

  function orderBy(table: string): Order[] | undefined {
    const order = (): Order => ({
      column: random.pick(columnsOf(table).filter(([, kind]) => !/words|id_text/.test(kind)))[0],
      direction: sometimes(0.6, () => random.pick(['asc', 'desc'] as const)),
      nulls: sometimes(0.4, () => random.pick(['first', 'last'] as const)),
    });
    return sometimes(0.6, () => random.times(1, 2, order));
  }

  function field(table: string, name: string, depth: number): Field {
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
    const far = link.table;
    const own = random.pick(columnsOf(table));
    const leaves: (() => Field)[] = [
      () => ({ name, ...typed(own), array: own[1] === 'words', required }),
      () => ({ name, ...typed(scalarColumn(table)), required }),
      () => ({ name, kind: 'sql', ...sql, type: 'integer', default: fallback, required }),
      () => ({ name, kind: 'constant', value: randomValue(random, random.pick(['word', 'small', 'flag'])) }),
      () => ({ name, kind: 'geo', lat: 'score', lon: TABLES[table]!.key[0] }),
      () => ({ name, kind: random.pick(['count', 'exists']), ...link }),
      () => ({ name, kind: random.pick(['sum', 'avg']), ...link, ...number, default: fallback, required }),
      () => ({
        name,
        kind: random.pick(['min', 'max']),
        ...link,
        ...random.pick([
          { ...number, type: 'long' },
          { column: 'name', type: 'text' },
        ] as const),
      }),
      () => ({ name, kind: 'ids', ...link, type: 'keyword' }),
      () => ({
        name,
        kind: 'values',
        ...link,
        ...typed(random.pick(columnsOf(far))),
        distinct: random.chance(0.5),
        orderBy: orderBy(far),
        limit,
      }),
      () => ({ name, kind: 'value', ...link, ...typed(scalarColumn(far)), orderBy: orderBy(far), required }),
    ];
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
      () => {
        const linked = relation(table, 1, 2);
        return { name, kind: 'many_to_many', ...linked, through: linked.through!, ...many(linked.table) };
      },
    ];
    return random.pick(depth > 0 && random.chance(0.45) ? parents : leaves)();
  }

  function fields(table: string, depth: number): Field[] {
    return random.times(1, 3 + depth, (position) => field(table, `f${position}`, depth));
  }

  const table = options.table ?? random.pick(['books', 'books', 'authors', 'chapters', 'editions', 'remarks']);
  const marker = columnsOf(table).find(([, kind]) => kind === 'day' || kind === 'flag')?.[0];
  const softDelete = () => ({ column: marker, when: sometimes(0.3, () => [filter(table, 0)]) });
  const entry: IndexEntry = {
    table,
    filters: sometimes(0.3, () => [filter(table, 2)]),
    softDelete: marker ? sometimes(0.4, softDelete) : undefined,
    fields: fields(table, random.int(1, 3)),
  };
  // Drops the keys that are undefined.
  return JSON.parse(JSON.stringify(entry));
}
