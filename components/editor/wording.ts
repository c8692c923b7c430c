import { capitalize } from 'es-toolkit';
import type { Column, Table } from '@/lib/model/catalog';
import { describeFilter } from '@/lib/model/definition/describe-filter';
import {
  columnOf,
  groupOf,
  isColumnField,
  isParent,
  isRelation,
  type Field,
  type FieldKind,
  type FieldType,
} from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { hopsOf, tableOf, type Order } from '@/lib/model/definition/relation';
import { shapeOf } from '@/lib/model/definition/shape';
import type { FoundRelation } from '@/lib/model/suggestions/relations';
import { shortName } from '@/lib/model/suggestions/table-names';

export const KINDS: Record<FieldKind, string> = {
  column: 'A column of this row',
  sql: 'An SQL expression',
  constant: 'A fixed value',
  geo: 'A point on the map',
  object: 'A group of fields',
  belongs_to: 'The row pointed at',
  has_one: 'The first row that points back',
  has_many: 'All related rows',
  many_to_many: 'Rows linked by a junction',
  count: 'How many rows',
  exists: 'Whether there is any',
  sum: 'Total of a column',
  avg: 'Average of a column',
  min: 'Lowest value',
  max: 'Highest value',
  ids: 'A list of their primary keys',
  values: 'A flat list of one column',
  value: 'One column of the first row',
};

export const TYPE_HINTS: Partial<Record<FieldType, string>> = {
  text: 'prose',
  identifier: 'part numbers',
  keyword: 'exact value',
  enum: 'ordered labels',
  short: '16 bits',
  integer: '32 bits',
  long: '64 bits',
  decimal: 'every digit',
  binary: 'base64',
  json: 'any JSON',
  map: 'one type under any key',
};

export const ERROR_POLICIES = [
  { value: 'stop', label: 'Stop the run' },
  { value: 'skip', label: 'Skip and list it' },
];

export const ROW_SECURITY = [
  { value: 'refuse', label: 'Refuse hidden rows' },
  { value: 'apply', label: 'Index what the role sees' },
];

const CARDINALITIES = { belongs_to: 'n:1', has_one: '1:1', has_many: '1:n', many_to_many: 'n:n' };

const KIND_LABELS: Partial<Record<FieldKind, string>> = { sql: 'SQL', geo: 'Point', avg: 'Average', ids: 'Keys' };

export function kindLabel(kind: FieldKind): string {
  return KIND_LABELS[kind] ?? capitalize(kind.replaceAll('_', ' '));
}

/** The type as the tree shows it: `keyword[]` for a list, and the kind for what holds other fields. */
export function typeLabel(field: Field): string {
  if (isParent(field)) return field.kind.replaceAll('_', ' ');
  const [shape] = shapeOf([field]);
  return shape?.node === 'leaf' ? shape.type + (shape.array ? '[]' : '') : '';
}

/** Where a field's value comes from, in a few words. */
export function sourceLabel(field: Field): string {
  if (isColumnField(field)) return [columnOf(field), ...(field.transforms ?? [])].join(' · ');
  if (field.kind === 'sql') return field.sql;
  if (field.kind === 'constant') return JSON.stringify(field.value);
  if (field.kind === 'geo') return field.column ?? [field.lat, field.lon].filter(Boolean).join(', ');
  if (field.kind === 'object') return '';
  const table = isRelation(field) ? shortName(tableOf(field)) : undefined;
  const column = 'column' in field && (table ? `${table}.${field.column}` : field.column);
  const operand = column || ('sql' in field && field.sql) || table || 'group';
  const order = 'orderBy' in field ? field.orderBy : undefined;
  const group = groupOf(field);
  return [
    isParent(field) ? table : `${field.kind}(${operand})`,
    field.repeat && `along ${Object.keys(field.repeat.match).join(', ')}`,
    group && `grouped by ${group.join(', ')}`,
    field.filters?.length && `where ${field.filters.map(describeFilter).join(' and ')}`,
    ['limit' in field && `first ${field.limit}`, order?.length && `by ${order.map(orderLabel).join(', ')}`]
      .filter(Boolean)
      .join(' '),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function entryLabel(entry: IndexEntry): string {
  const marker = entry.softDelete?.column ?? entry.softDelete?.field;
  return [
    `A document for each row of ${entry.table === undefined ? 'a query' : shortName(tableOf(entry))}`,
    entry.filters?.length && `where ${entry.filters.map(describeFilter).join(' and ')}`,
    entry.allColumns && 'all columns',
    marker && `soft delete by ${marker}`,
    entry.enabled === false && 'disabled',
  ]
    .filter(Boolean)
    .join(' · ');
}

/** How a relation's rows come where it has no order of its own. `columns` are those of the table that it starts from. */
export function defaultOrder(field: Field, columns: Column[] = []): string {
  const group = groupOf(field);
  if (group) return `By ${group.join(', ')}.`;
  const hops = isRelation(field) ? hopsOf(field) : [];
  const list = columns.find(({ name, type }) => type.array && Object.hasOwn(hops[0]?.match ?? {}, name));
  const [first] = hops.flatMap(({ table, orderBy, repeat }, at) => [
    ...(orderBy?.length ? [`By ${table}.${orderBy[0]!.column}.`] : []),
    ...(repeat ? [repeat.farthestFirst ? 'Farthest first.' : 'Nearest first.'] : []),
    ...(list && at === 0 ? [`As in ${list.name}.`] : []),
  ]);
  return first ?? 'By primary key.';
}

/** What the tables pane says of a relation, beside its name. */
export function relationMark({ kind, relation, held }: FoundRelation): string {
  return relation.repeat ? 'tree' : (held ?? CARDINALITIES[kind]);
}

function orderLabel({ column, direction }: Order): string {
  return direction === 'desc' ? `${column} ↓` : column;
}

/** Short enough for a list. An index's attributes go by their engine's types, and not by those that stand in for them. */
export function columnTypeLabel({ engine }: Table, { type }: Column): string {
  return engine ? type.display : type.base + (type.array ? '[]' : '');
}
