import { pick } from 'es-toolkit';

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(message: string, status = 400): never {
  throw new Refusal(status, message);
}

export interface Field {
  name: string;
  type: string;
  optional: boolean;
  index: boolean;
  facet: boolean;
  sort: boolean;
  num_dim?: number;
  drop?: boolean;
  store?: boolean;
  reference?: string;
  async_reference?: boolean;
  cascade_delete?: boolean;
  embed?: { from: string[]; model_config: Record<string, string> };
}

export interface Schema {
  name: string;
  fields: Field[];
  enable_nested_fields: boolean;
  default_sorting_field: string;
  metadata?: unknown;
  synonym_sets?: string[];
  curation_sets?: string[];
}

const TYPE = /^((string|int32|int64|float|bool|geopoint|object)(\[\])?|auto)$/;
const SORTED_BY_DEFAULT = /^(int32|int64|float|bool|geopoint|geopoint\[\])$/;
const EMBEDDING_SIZE = 3;
const HNSW = { hnsw_params: { M: 16, ef_construction: 200 }, vec_dist: 'cosine' };

/** The keys that only the reply to a PATCH shows. */
export const PATCHED_FIELD = {
  ...HNSW,
  async_reference: false,
  embed: null,
  nested: false,
  nested_array: 0,
  num_dim: 0,
  range_index: false,
  reference: '',
  symbols_to_index: [],
  token_separators: [],
};

export function toField(given: Partial<Field> & Pick<Field, 'name' | 'type'>, nested: boolean): Field {
  const { name, type, embed, num_dim = embed && EMBEDDING_SIZE } = given;
  if (embed?.model_config.api_key?.includes('*')) refuse('OpenAI API error: Incorrect API key provided.');
  if (!TYPE.test(type))
    refuse(`Field \`${name}\` has an invalid data type \`${type}\`, see docs for supported data types.`);
  if (type.startsWith('object') && !nested) {
    refuse(
      'Type `object` or `object[]` can be used only when nested fields are enabled by setting` enable_nested_fields` to true.',
    );
  }
  if (num_dim !== undefined && type !== 'float[]') refuse('Property `num_dim` is only allowed on a float array field.');
  if (given.sort && type !== 'string' && !SORTED_BY_DEFAULT.test(type))
    refuse(`Field \`${name}\` cannot be a sortable field.`);
  if (given.facet && given.index === false)
    refuse(`Field \`${name}\` cannot be a facet since it's marked as non-indexable.`);
  if (given.sort === false && type === 'geopoint') {
    refuse(
      `The \`sort\` property of the field \`${name}\` having \`geopoint\` type cannot be \`false\`. The sort index is used during GeoSearch.`,
    );
  }
  const defaults = {
    facet: false,
    index: true,
    infix: false,
    locale: '',
    optional: false,
    stem: false,
    stem_dictionary: '',
    store: true,
  };
  const known = pick(given as Record<string, unknown>, [
    ...Object.keys(defaults),
    'sort',
    'token_separators',
    'embed',
    'reference',
    'async_reference',
    'cascade_delete',
  ]);
  return {
    ...defaults,
    name,
    type,
    sort: SORTED_BY_DEFAULT.test(type),
    ...(num_dim && { ...HNSW, num_dim }),
    ...known,
  };
}

export function toSchema(given: Partial<Schema>): Schema {
  const { name, fields, metadata, enable_nested_fields = false, default_sorting_field = '' } = given;
  if (!name) refuse('Parameter `name` must be a non-empty string.');
  if (!fields) refuse('Parameter `fields` is required.');
  if (fields.length === 0) {
    refuse(
      'The `fields` value should be an array of objects containing `name`, `type` and optionally, `facet` properties.',
    );
  }
  if (metadata !== undefined && typeof metadata !== 'object') refuse('The `metadata` value should be an object.');
  if (new Set(fields.map((field) => field.name)).size < fields.length)
    refuse('There are duplicate field names in the schema.');
  const kept = fields.filter((field) => field.name !== 'id').map((field) => toField(field, enable_nested_fields));
  if (default_sorting_field) checkSorting(default_sorting_field, kept);
  const lists = { symbols_to_index: [], token_separators: [] };
  const chosen = pick(given as Record<string, unknown>, Object.keys(lists));
  return { ...lists, ...chosen, name, fields: kept, enable_nested_fields, default_sorting_field, metadata };
}

function checkSorting(name: string, fields: Field[]): void {
  if (name === 'id') refuse('Invalid `default_sorting_field` value: cannot be `id`.');
  const field =
    fields.find((other) => other.name === name) ??
    refuse(`Default sorting field is defined as \`${name}\` but is not found in the schema.`);
  if (field.optional) refuse(`Default sorting field \`${name}\` cannot be an optional field.`);
  if (!field.sort) refuse(`Default sorting field \`${name}\` is not a sortable type.`);
}
