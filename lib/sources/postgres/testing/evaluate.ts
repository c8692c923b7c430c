import { sum, uniq, uniqBy } from 'es-toolkit';
import type { Field, FieldOf, FieldType } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { ColumnFilter, Filter, Order, Relation } from '@/lib/model/definition/relation';
import { toKey, type Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import { CONDITIONS, EXPRESSIONS, TABLES, type Data, type Row, type Value } from './library';

// What a mapping means, worked out row by row in memory. It shares no code with the compiler.

export const REJECTED = Symbol('rejected');

class Rejected extends Error {}

/** The documents of a generated entry, by key. In the plain encoding an id is its key's parts joined by "_". */
export function evaluate(entry: IndexEntry, data: Data, encoding: Encoding = PLAIN_ENCODING): Map<Key, unknown> {
  function related(row: Row, relation: Relation & { orderBy?: Order[] }): Row[] {
    let rows = passes(row, relation.when) ? [row] : [];
    for (const { table, match, filters } of [relation.through ?? [], relation].flat()) {
      const joins = (near: Row, far: Row) =>
        Object.entries(match).every(
          ([from, to]) => near[from] !== null && far[to] !== null && `${near[from]}` === `${far[to]}`,
        );
      rows = data[table]!.filter((far) => rows.some((near) => joins(near, far)) && passes(far, filters));
    }
    return sorted(rows, relation.table, relation.orderBy);
  }

  function passes(row: Row, filters: Filter[] = []): boolean {
    return filters.every((filter) => {
      if ('raw' in filter) return CONDITIONS[filter.raw]!(row);
      if ('any' in filter) return filter.any.some((one) => passes(row, [one]));
      if ('not' in filter) return !passes(row, [filter.not]);
      return 'exists' in filter ? related(row, filter.exists).length > 0 : compares(row[filter.column]!, filter);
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
    if (field.type === 'text' || field.type === 'keyword') {
      const changes = { trim: 'trim', lowercase: 'toLowerCase', uppercase: 'toUpperCase' } as const;
      return (field.transforms ?? []).reduce((text, transform) => text[changes[transform]](), `${value}`);
    }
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
    const rows = related(row, field as Relation);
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
        return rows.map((far) => TABLES[field.table]!.key.map((column) => far[column]).join('_'));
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

  const { table, filters, softDelete, fields = [] } = entry;
  const deleted = (row: Row) => softDelete && row[softDelete.column!] && passes(row, softDelete.when);
  const rows = sorted(data[table]!, table).filter((row) => passes(row, filters) && !deleted(row));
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

function read(row: Row, { column, sql }: { column?: string; sql?: string }): Value {
  return sql ? EXPRESSIONS[sql]!(row) : row[column!]!;
}

function compare(a: Value, b: Value): number {
  return a === b ? 0 : a! < b! ? -1 : 1;
}

function sorted(rows: Row[], table: string, orderBy: Order[] = []): Row[] {
  const orders: Order[] = [...orderBy, ...TABLES[table]!.key.map((column) => ({ column }))];
  return rows.toSorted((a, b) => {
    const differences = orders.map(({ column, direction, nulls }) => {
      const [x, y] = [a[column]!, b[column]!];
      if (x === null || y === null) return (Number(x === null) - Number(y === null)) * (nulls === 'first' ? -1 : 1);
      return compare(x, y) * (direction === 'desc' ? -1 : 1);
    });
    return differences.find((difference) => difference !== 0) ?? 0;
  });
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
