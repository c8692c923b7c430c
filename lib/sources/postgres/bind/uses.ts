import { columnOf, isColumnField, isParent, isRelation, type Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import {
  hopsOf,
  tableOf,
  type ColumnFilter,
  type Filter,
  type Hop,
  type Relation,
  type TableName,
} from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { softDeleteMarker } from '../compile/filter-sql';

/** One thing that an entry asks of a table, and the place in the entry that asks. */
export type Use = { table: TableName; path: Path } & (
  | { kind: 'root' }
  | { kind: 'join'; near: TableName; hop: Hop }
  | { kind: 'column'; column: string; role: 'value' | 'key' | 'join' | 'order' | 'cursor' | 'marker' }
  | { kind: 'column'; column: string; role: 'filter'; filter: ColumnFilter }
  | { kind: 'sql'; sql: string; role: 'value' | 'filter' }
  | { kind: 'field'; field: Field; near: TableName }
);

export function* usesOf(entry: IndexEntry): Generator<Use> {
  const table = tableOf(entry);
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
}

/** A field's use names the table that its own columns come from: for a relation, the related one. */
function* fieldUses(near: TableName, fields: Field[], parent: Path): Generator<Use> {
  for (const [position, field] of fields.entries()) {
    const path = [...parent, 'fields', position];
    const table = isRelation(field) ? tableOf(field) : near;
    if (isRelation(field)) yield* relationUses(near, field, path);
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
    if (named.sql) yield { kind: 'sql', role: 'value', table, sql: named.sql, path: [...path, 'sql'] };
    for (const [at, { column }] of (('orderBy' in field && field.orderBy) || []).entries()) {
      yield { kind: 'column', role: 'order', table, column, path: [...path, 'orderBy', at, 'column'] };
    }
    if (isParent(field)) yield* fieldUses(table, field.fields, path);
  }
}

function* relationUses(start: TableName, relation: Relation, owner: Path): Generator<Use> {
  yield* filterUses(start, relation.when, [...owner, 'when']);
  const hops = hopsOf(relation);
  let near = start;
  for (const [at, hop] of hops.entries()) {
    const through = Array.isArray(relation.through) ? ['through', at] : ['through'];
    const path = at === hops.length - 1 ? owner : [...owner, ...through];
    const table = tableOf(hop);
    yield { kind: 'join', near, hop, table, path };
    for (const [from, to] of Object.entries(hop.match)) {
      yield { kind: 'column', role: 'join', table: near, column: from, path: [...path, 'match', from] };
      yield { kind: 'column', role: 'join', table, column: to, path: [...path, 'match', from] };
    }
    if (hop.cursor) yield { kind: 'column', role: 'cursor', table, column: hop.cursor, path: [...path, 'cursor'] };
    yield* filterUses(table, hop.filters, [...path, 'filters']);
    near = table;
  }
}

function* filterUses(table: TableName, filters: Filter[] | undefined, parent: Path): Generator<Use> {
  for (const [at, filter] of (filters ?? []).entries()) yield* oneFilterUses(table, filter, [...parent, at]);
}

function* oneFilterUses(table: TableName, filter: Filter, path: Path): Generator<Use> {
  if ('raw' in filter) yield { kind: 'sql', role: 'filter', table, sql: filter.raw, path: [...path, 'raw'] };
  else if ('any' in filter) yield* filterUses(table, filter.any, [...path, 'any']);
  else if ('not' in filter) yield* oneFilterUses(table, filter.not, [...path, 'not']);
  else if ('exists' in filter) yield* relationUses(table, filter.exists, [...path, 'exists']);
  else yield { kind: 'column', role: 'filter', table, column: filter.column, filter, path: [...path, 'column'] };
}
