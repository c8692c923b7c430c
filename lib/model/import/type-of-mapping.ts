import type { FieldType } from '../definition/field';

const TYPES = new Map<unknown, FieldType>([
  ...(['text', 'keyword', 'boolean', 'short', 'integer', 'long', 'float', 'double', 'binary'] as const).map(
    (type) => [type, type] as const,
  ),
  ['byte', 'short'],
  ['half_float', 'float'],
  ['scaled_float', 'decimal'],
  ['date', 'timestamp'],
  ['date_nanos', 'timestamp'],
  ...['ip', 'wildcard', 'constant_keyword'].map((type) => [type, 'keyword'] as const),
  ...['search_as_you_type', 'match_only_text', 'completion'].map((type) => [type, 'text'] as const),
  ...['object', 'nested', 'flat_object', 'flattened', 'geo_point', 'geo_shape'].map((type) => [type, 'json'] as const),
]);

/** The field type whose values an OpenSearch type takes. */
export function typeOfMapping(openSearchType: unknown): FieldType | undefined {
  return TYPES.get(openSearchType);
}
