import type { Column, ColumnType } from '../catalog';
import type { FieldOf, FieldType } from '../definition/field';

export type SuggestedType = Pick<FieldOf<'column'>, 'type' | 'array' | 'variants' | 'values' | 'dimensions'>;

const TYPES_BY_BASE = new Map<string, FieldType>([
  ['bool', 'boolean'],
  ['int2', 'short'],
  ['int4', 'integer'],
  ['int8', 'long'],
  ['oid', 'long'],
  ['float4', 'float'],
  ['float8', 'double'],
  ['numeric', 'decimal'],
  ['money', 'decimal'],
  ['date', 'date'],
  ['timestamp', 'timestamp'],
  ['timestamptz', 'timestamp'],
  ['uuid', 'uuid'],
  ['bytea', 'binary'],
  ['json', 'json'],
  ['jsonb', 'json'],
  ['text', 'text'],
  ['varchar', 'text'],
  ['citext', 'text'],
  ['xml', 'text'],
  ['tsvector', 'text'],
]);

/** The field type that holds every value of a column. Whatever has no closer match is a `keyword` of its text. */
export function suggestType({ type }: Pick<Column, 'type'>): SuggestedType {
  const { base, category, array, display, enumLabels } = type;
  const list = array ? { array } : {};
  if (enumLabels) return { type: 'enum', variants: enumLabels, ...list };
  if (category === 'C') return { type: 'json', ...list };
  if (base === 'hstore') return array ? { type: 'json', array } : { type: 'map', values: 'keyword' };
  if ((base === 'vector' || base === 'halfvec') && !array) {
    const dimensions = Number(/\((\d+)\)/.exec(display)?.[1]);
    return dimensions ? { type: 'vector', dimensions } : { type: 'float', array: true };
  }
  return { type: TYPES_BY_BASE.get(base) ?? 'keyword', ...list };
}

/** Whether a column can be the one `column` of a `geo` field. A PostGIS column of no declared shape may hold points. */
export function isPoint({ base, array, display }: ColumnType): boolean {
  const spatial = (base === 'geometry' || base === 'geography') && !/\((?!Point|Geometry)/.test(display);
  return !array && (base === 'point' || spatial);
}
