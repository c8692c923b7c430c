import { isEqual, isPlainObject, pick, sum, uniq, uniqBy, uniqWith } from 'es-toolkit';
import type { AggregateField, Field, FieldOf, FieldType } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { ColumnFilter, Filter, Hop, Matching, Order, Relation } from '@/lib/model/definition/relation';
import { toKey, type Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import {
  CHAPTER_SCORE,
  CONDITIONS,
  EXPRESSIONS,
  RATED_BOOKS,
  TABLES,
  type Data,
  type Row,
  type Value,
} from './library';

// What a mapping means, worked out row by row in memory. It shares no code with the compiler.

export const REJECTED = Symbol('rejected');

class Rejected extends Error {}

/** One thing that a row is sorted by. */
type Term = Omit<Order, 'column'> & { value: Value };
type Way = { row: Row; order: Term[] };

const TRANSFORMED = {
  trim: (text: string) => text.trim(),
  lowercase: (text: string) => text.toLowerCase(),
  uppercase: (text: string) => text.toUpperCase(),
  // Enough for the markup that the library's words have.
  html_to_text: (text: string) =>
    text
      .replace(/<\/?b>/gi, '')
      .replace(/&amp;/gi, '&')
      .replace(/\s+/g, ' ')
      .trim(),
};

/** The documents of a generated entry, by key. In the plain encoding an id is its key's parts joined by "_". */
export function evaluate(entry: IndexEntry, data: Data, encoding: Encoding = PLAIN_ENCODING): Map<Key, unknown> {
  const members = new WeakMap<Row, Row[]>();

  /** In the order of the ways to them, then of their keys. Only where it is `limited` can a tree be too deep. */
  function reached(row: Row, relation: Relation, limited = true): Row[] {
    let ways: Way[] = passes(row, relation.when) ? [{ row, order: [] }] : [];
    const hops: Hop[] = [relation.through ?? [], { ...relation, orderBy: [] }].flat();
    for (const { table, repeat, filters, orderBy = [], ...matching } of hops) {
      const found = new Map<Row, { earlier: Term[]; places: Term[]; depth: number }>();
      const open = data[table]!.filter((far) => passes(far, repeat?.filters));
      for (const far of open) {
        const [first] = ways
          .flatMap(({ row: near, order }) =>
            [placesOf(near, far, matching)].flatMap((places) => (places ? { earlier: order, places } : [])),
          )
          .sort(byWay);
        if (first) found.set(far, { ...first, depth: 1 });
      }
      for (let depth = 2; repeat; depth++) {
        const level = [...found].filter(([, way]) => way.depth === depth - 1);
        if (level.length === 0) break;
        if (limited && depth - 1 > (repeat.maxDepth ?? 32)) throw new Rejected();
        for (const far of open.filter((candidate) => !found.has(candidate))) {
          const [first] = level.flatMap(([near, way]) => (placesOf(near, far, repeat) ? way : [])).sort(byWay);
          if (first) found.set(far, { ...first, depth });
        }
      }
      ways = [...found]
        .filter(([far]) => passes(far, filters))
        .map(([far, { earlier, places, depth }]) => {
          const level: Term = { value: depth, direction: repeat?.farthestFirst ? 'desc' : 'asc' };
          return { row: far, order: [...earlier, ...termsOf(far, orderBy), level, ...places] };
        });
    }
    const whole = ({ row: far, order }: Way) => [...order, ...termsOf(far, ascending(TABLES[relation.table]!.key))];
    return ways.sort((one, other) => compareTerms(whole(one), whole(other))).map((way) => way.row);
  }

  function related(
    row: Row,
    field: Partial<Relation> & { kind: string; orderBy?: Order[]; groupBy?: string[] },
  ): Row[] {
    const { table, filters, orderBy = [], groupBy } = field;
    const rows = table
      ? reached(row, field as Relation, field.kind !== 'exists')
      : members.get(row)!.filter((member) => passes(member, filters));
    if (!groupBy) return sorted(rows, orderBy);
    const groups = uniqWith(
      rows.map((member) => pick(member, groupBy)),
      isEqual,
    );
    for (const group of groups)
      members.set(
        group,
        rows.filter((member) => isEqual(pick(member, groupBy), group)),
      );
    return sorted(groups, [...orderBy, ...ascending(groupBy)]);
  }

  function read(row: Row, { name, column = name, sql }: { name: string; column?: string; sql?: string }): Value {
    if (sql === CHAPTER_SCORE.field.sql) return CHAPTER_SCORE.value(row, data);
    return sql ? EXPRESSIONS[sql]!(row) : row[column]!;
  }

  function passes(row: Row, filters: Filter[] = []): boolean {
    return filters.every((filter) => {
      if ('raw' in filter) return CONDITIONS[filter.raw]!(row);
      if ('any' in filter) return filter.any.some((one) => passes(row, [one]));
      if ('not' in filter) return !passes(row, [filter.not]);
      return 'exists' in filter ? reached(row, filter.exists, false).length > 0 : compares(row[filter.column]!, filter);
    });
  }

  function object(row: Row, fields: Field[]): unknown {
    const members = fields.map((field) => {
      const value = valueOf(row, field) ?? ('default' in field ? field.default : null);
      if (value === null && 'required' in field && field.required) throw new Rejected();
      return [field.name, value];
    });
    return Object.fromEntries(members.filter(([, value]) => value !== null || encoding.nulls === 'write'));
  }

  function cast(value: Value, field: { type: FieldType } & Pick<FieldOf<'column'>, 'transforms'>): unknown {
    if (value === null) return null;
    if (Array.isArray(value)) return value.map((item) => cast(item, field));
    if (field.type === 'boolean') return Boolean(value);
    if (field.type === 'date') return encoding.timeFormat === 'iso' ? value : Date.parse(`${value}`) / 1000;
    if (field.type === 'text' || field.type === 'keyword')
      return (field.transforms ?? []).reduce((text, transform) => TRANSFORMED[transform](text), `${value}`);
    if (Number.isNaN(Number(value))) throw new Rejected();
    return Number(value);
  }

  function valueOf(row: Row, field: Field): unknown {
    if (field.kind === undefined || field.kind === 'column' || field.kind === 'sql')
      return cast(read(row, field), field);
    if (field.kind === 'constant') return field.value;
    if (field.kind === 'object') return object(row, field.fields);
    if (field.kind === 'geo') {
      const [lat, lon] = [row[field.lat!], row[field.lon!]];
      return lat === null || lon === null ? null : encoding.point === 'array' ? [lat, lon] : { lat, lon };
    }
    const rows = related(row, field as AggregateField);
    const present = () =>
      rows.flatMap((far) => read(far, field as FieldOf<'values'>)).filter((value) => value !== null);
    switch (field.kind) {
      case 'belongs_to':
      case 'has_one':
        return rows[0] && object(rows[0], field.fields);
      case 'has_many':
      case 'many_to_many': {
        const { keyBy, limit, fields } = field;
        if (!keyBy) return rows.slice(0, limit).map((far) => object(far, fields));
        const keyed = uniqBy(
          rows.filter((far) => far[keyBy] !== null),
          (far) => far[keyBy],
        );
        return Object.fromEntries(keyed.slice(0, limit).map((far) => [far[keyBy], object(far, fields)]));
      }
      case 'count':
        return rows.length;
      case 'exists':
        return rows.length > 0;
      case 'sum':
      case 'avg':
        return present().length > 0 ? sum(present() as number[]) / (field.kind === 'avg' ? present().length : 1) : null;
      case 'min':
      case 'max':
        return present()
          .sort(compare)
          .at(field.kind === 'min' ? 0 : -1);
      case 'ids':
        return rows.map((far) => TABLES[tableOfRow(far)]!.key.map((column) => far[column]).join('_'));
      case 'value':
        return rows[0] && cast(read(rows[0], field), field);
      case 'values': {
        // A value that cannot be cast rejects the document only if the limit lets it in.
        const values = present().map((value) => attempt(() => cast(value, field)));
        const kept = (field.distinct ? uniq(values) : values).slice(0, field.limit);
        if (kept.includes(REJECTED)) throw new Rejected();
        return kept;
      }
    }
  }

  const tableOfRow = (row: Row) => Object.keys(data).find((name) => data[name]!.includes(row))!;
  const { table = 'books', sql, filters, softDelete, fields = [] } = entry;
  const deleted = (row: Row) => softDelete && row[softDelete.column!] && passes(row, softDelete.when);
  const rows = sorted(sql ? RATED_BOOKS.rows(data) : data[table]!, ascending(TABLES[table]!.key)).filter(
    (row) => passes(row, filters) && !deleted(row),
  );
  const keyOf = (row: Row) => toKey(TABLES[table]!.key.map((column) => `${row[column]}`));
  return new Map(rows.map((row) => [keyOf(row), attempt(() => object(row, fields))]));
}

function attempt(build: () => unknown): unknown {
  try {
    return build();
  } catch (error) {
    if (error instanceof Rejected) return REJECTED;
    throw error;
  }
}

/** The keys that a row holds in one column, as text, with null where an item is no key. */
function keysIn(row: Row, column: string, { matchPath = {} }: Matching): (string | null)[] {
  const steps = (matchPath[column] ?? []) as string[];
  const found = steps.reduce<Value | undefined>(
    (value, step) => (isPlainObject(value) ? value[step] : null),
    row[column],
  );
  return [found ?? null].flat().map((item) => (typeof item === 'object' ? null : `${item}`));
}

/** Where the nearer row first names the farther one, in each column. Nothing, if the two do not match. */
function placesOf(near: Row, far: Row, matching: Matching): Term[] | undefined {
  const places = Object.entries(matching.match).map(([from, to]) =>
    keysIn(near, from, matching).findIndex((key) => key !== null && keysIn(far, to, matching).includes(key)),
  );
  return places.includes(-1) ? undefined : places.map((value) => ({ value }));
}

function byWay(...ways: { earlier: Term[]; places: Term[] }[]): number {
  const [one, other] = ways.map(({ earlier, places }) => [...earlier, ...places]);
  return compareTerms(one!, other!);
}

function compare(a: Value, b: Value): number {
  return a === b ? 0 : a! < b! ? -1 : 1;
}

function ascending(columns: string[]): Order[] {
  return columns.map((column) => ({ column }));
}

function termsOf(row: Row, orderBy: Order[]): Term[] {
  return orderBy.map(({ column, ...order }) => ({ ...order, value: row[column]! }));
}

function compareTerms(one: Term[], other: Term[]): number {
  const differences = one.map(({ value: x, direction, nulls }, at) => {
    const y = other[at]!.value;
    if (x === null || y === null) return (Number(x === null) - Number(y === null)) * (nulls === 'first' ? -1 : 1);
    return compare(x, y) * (direction === 'desc' ? -1 : 1);
  });
  return differences.find((difference) => difference !== 0) ?? 0;
}

/** Rows that tie keep their order. */
function sorted(rows: Row[], orderBy: Order[]): Row[] {
  return rows.toSorted((a, b) => compareTerms(termsOf(a, orderBy), termsOf(b, orderBy)));
}

function compares(value: Value, filter: ColumnFilter): boolean {
  if (value === null) return ['is_null', 'neq', 'not_in'].includes(filter.op);
  switch (filter.op) {
    case 'is_null':
    case 'is_not_null':
      return filter.op === 'is_not_null';
    case 'in':
    case 'not_in':
      return filter.value.includes(value as string) === (filter.op === 'in');
    case 'between':
      return compare(value, filter.value[0]) >= 0 && compare(value, filter.value[1]) <= 0;
    case 'like':
    case 'ilike': {
      const pattern = `${filter.value}`.replaceAll('%', '.*').replaceAll('_', '.');
      return new RegExp(`^${pattern}$`, filter.op === 'like' ? 's' : 'si').test(`${value}`);
    }
    default: {
      const signs = { eq: [0], neq: [-1, 1], lt: [-1], lte: [-1, 0], gt: [1], gte: [0, 1] };
      return signs[filter.op].includes(compare(value, filter.value));
    }
  }
}
