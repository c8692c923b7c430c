import {
  columnOf,
  groupOf,
  isAggregate,
  isColumnField,
  isParent,
  isRelation,
  type Field,
} from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import {
  hopPath,
  hopsOf,
  tableOf,
  type ColumnFilter,
  type Filter,
  type Hop,
  type Matching,
  type Order,
  type Relation,
  type TableName,
} from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import type { BoundEntry } from '../catalog/bound-entry';
import { softDeleteMarker } from '../compile/filter-sql';
import { joinOf, type Join } from '../compile/join';

/** The rows of a table. Inside a `groupBy` they are its groups, which have only the columns of `group`. */
export type Rows = TableName & { group?: string[] };

/** One thing that an entry asks of a table, and the place in the entry that asks. */
export type Use = { table: Rows; path: Path } & (
  | { kind: 'root' }
  /** One that is `followed` builds nothing: it is only walked backwards. */
  | { kind: 'join'; near: TableName; hop: Hop; followed: boolean }
  | { kind: 'column'; column: string; role: 'value' | 'key' | 'join' | 'order' | 'cursor' | 'marker' }
  | { kind: 'column'; column: string; role: 'filter'; filter: ColumnFilter }
  /** `follows` are those that start from its row: its field's and, at the root, the entry's. */
  | { kind: 'sql'; sql: string; role: 'value' | 'filter'; follows?: Relation[] }
  | { kind: 'field'; field: Field; near: TableName }
);

export function* usesOf(entry: IndexEntry): Generator<Use> {
  const table = tableOf(entry);
  for (const use of entryUses(entry, table)) {
    const atRoot = use.kind === 'sql' && use.table === table;
    yield atRoot ? { ...use, follows: [...(use.follows ?? []), ...(entry.follows ?? [])] } : use;
  }
}

function* entryUses(entry: IndexEntry, table: TableName): Generator<Use> {
  yield { kind: 'root', table, path: [] };
  for (const [at, column] of (entry.key ?? []).entries())
    yield { kind: 'column', role: 'key', table, column, path: ['key', at] };
  if (entry.cursor) yield { kind: 'column', role: 'cursor', table, column: entry.cursor, path: ['cursor'] };
  const marker = softDeleteMarker(entry);
  if (marker) {
    const path = ['softDelete', entry.softDelete?.column ? 'column' : 'field'];
    yield { kind: 'column', role: 'marker', table, column: marker.column, path };
  }
  yield* filterUses(table, entry.softDelete?.when, ['softDelete', 'when']);
  yield* filterUses(table, entry.filters, ['filters']);
  yield* fieldUses(table, entry.fields ?? [], []);
  yield* followsUses(table, entry.follows, []);
}

/** A field's use names the table that its own columns come from: for a relation, the related one. */
function* fieldUses(near: Rows, fields: Field[], parent: Path): Generator<Use> {
  for (const [position, field] of fields.entries()) {
    const path = [...parent, 'fields', position];
    const table = isRelation(field) ? tableOf(field) : isAggregate(field) ? tableOf(near) : near;
    const follows = field.kind === 'sql' ? field.follows : undefined;
    if (isRelation(field)) yield* relationUses(near, field, path);
    else if (isAggregate(field)) yield* filterUses(table, field.filters, [...path, 'filters']);
    yield* followsUses(near, follows, path);
    yield { kind: 'field', field, near, table, path };

    const named: Partial<Record<'column' | 'lat' | 'lon' | 'keyBy' | 'sql' | 'name', string>> = field;
    if (isColumnField(field)) {
      yield {
        kind: 'column',
        role: 'value',
        table,
        column: columnOf(field),
        path: [...path, field.column ? 'column' : 'name'],
      };
      continue;
    }
    for (const key of ['column', 'lat', 'lon', 'keyBy'] as const) {
      if (named[key]) yield { kind: 'column', role: 'value', table, column: named[key], path: [...path, key] };
    }
    if (named.sql) yield { kind: 'sql', role: 'value', table, sql: named.sql, follows, path: [...path, 'sql'] };
    yield* orderUses(table, 'orderBy' in field ? field.orderBy : undefined, path);
    const group = groupOf(field);
    for (const [at, column] of (group ?? []).entries())
      yield { kind: 'column', role: 'order', table, column, path: [...path, 'groupBy', at] };
    if (isParent(field)) yield* fieldUses(group ? { ...table, group } : table, field.fields, path);
  }
}

function* orderUses(table: TableName, orderBy: Order[] = [], owner: Path): Generator<Use> {
  for (const [at, { column }] of orderBy.entries())
    yield { kind: 'column', role: 'order', table, column, path: [...owner, 'orderBy', at, 'column'] };
}

function* followsUses(near: Rows, follows: Relation[] = [], owner: Path): Generator<Use> {
  for (const [at, relation] of follows.entries()) yield* relationUses(near, relation, [...owner, 'follows', at], true);
}

function* relationUses(start: Rows, relation: Relation, owner: Path, followed = false): Generator<Use> {
  yield* filterUses(start, relation.when, [...owner, 'when']);
  let near = start;
  for (const [at, hop] of hopsOf(relation).entries()) {
    const path = [...owner, ...hopPath(relation, at)];
    const table = tableOf(hop);
    yield { kind: 'join', near, hop, followed, table, path };
    yield* matchUses(near, table, hop, path);
    if (hop.cursor) yield { kind: 'column', role: 'cursor', table, column: hop.cursor, path: [...path, 'cursor'] };
    yield* filterUses(table, hop.filters, [...path, 'filters']);
    yield* orderUses(table, hop.orderBy, path);
    if (hop.repeat) {
      yield* matchUses(table, table, hop.repeat, [...path, 'repeat']);
      yield* filterUses(table, hop.repeat.filters, [...path, 'repeat', 'filters']);
    }
    near = table;
  }
}

function* matchUses(near: TableName, far: TableName, { match }: Matching, owner: Path): Generator<Use> {
  for (const [from, to] of Object.entries(match)) {
    yield { kind: 'column', role: 'join', table: near, column: from, path: [...owner, 'match', from] };
    yield { kind: 'column', role: 'join', table: far, column: to, path: [...owner, 'match', from] };
  }
}

/** A hop's own join and, where it repeats, the one from each of its rows to the next. */
export function joinsOfUse(
  bound: BoundEntry,
  { near, table, hop, path }: Use & { kind: 'join' },
): { join: Join; matching: Matching; path: Path }[] {
  const join = joinOf(bound.table(near), bound.table(table), hop);
  const again = join.tree && hop.repeat && { join: join.tree.again, matching: hop.repeat, path: [...path, 'repeat'] };
  return [{ join, matching: hop, path }, ...(again ? [again] : [])];
}

function* filterUses(table: Rows, filters: Filter[] | undefined, parent: Path): Generator<Use> {
  for (const [at, filter] of (filters ?? []).entries()) yield* oneFilterUses(table, filter, [...parent, at]);
}

function* oneFilterUses(table: Rows, filter: Filter, path: Path): Generator<Use> {
  if ('raw' in filter) yield { kind: 'sql', role: 'filter', table, sql: filter.raw, path: [...path, 'raw'] };
  else if ('any' in filter) yield* filterUses(table, filter.any, [...path, 'any']);
  else if ('not' in filter) yield* oneFilterUses(table, filter.not, [...path, 'not']);
  else if ('exists' in filter) yield* relationUses(table, filter.exists, [...path, 'exists']);
  else yield { kind: 'column', role: 'filter', table, column: filter.column, filter, path: [...path, 'column'] };
}
