import { z } from 'zod';
import { SSL_MODES } from '@/lib/model/connections/connection';
import { FIELD_TYPES, SCALAR_TYPES, TRANSFORMS } from '@/lib/model/definition/field';
import { exactName, json, jsonObject, label, setting, sqlText } from '@/lib/model/definition/primitives';
import { COMPARISONS } from '@/lib/model/definition/relation';

// Loose, so that a key of another version of flusso is listed and does not stop the import.

/** flusso folds these as Postgres folds unquoted names. */
const identifier = z.string().trim().toLowerCase().pipe(exactName);
const onError = z.enum(['stop', 'skip']).optional();

const filterSchema = z.union([
  z.strictObject({
    column: identifier,
    op: z.enum([...COMPARISONS, 'in', 'not_in', 'between', 'is_null', 'is_not_null']),
    value: json.optional(),
  }),
  z.strictObject({ raw: sqlText }),
]);
export type FlussoFilter = z.infer<typeof filterSchema>;
const filters = z.array(filterSchema).optional();

/** A field is named by its one type key, such as `keyword: email`, which is among the keys left loose. */
const fieldSchema = z.looseObject({
  required: z.boolean().optional(),
  column: identifier.optional(),
  options: jsonObject.optional(),
  subfields: z.boolean().optional(),
  array: z.boolean().optional(),
  transforms: z.array(z.enum(TRANSFORMS)).optional(),
  default: json.optional(),
  variants: z.array(z.string()).optional(),
  values: z.enum(SCALAR_TYPES).optional(),
  value: json.optional(),
  postgres: z.array(z.string()).optional(),
  opensearch: z.string().optional(),
  lat: identifier.optional(),
  lon: identifier.optional(),
  table: identifier.optional(),
  primary_key: identifier.optional(),
  foreign_key: identifier.optional(),
  through: z.strictObject({ table: identifier, left_key: identifier, right_key: identifier }).optional(),
  filters,
  order_by: z.array(z.strictObject({ column: identifier, direction: z.enum(['asc', 'desc']).optional() })).optional(),
  limit: z.int().positive().optional(),
  value_type: z.enum(FIELD_TYPES).optional(),
  element_type: z.enum(FIELD_TYPES).optional(),
  get fields() {
    return z.array(fieldSchema).optional();
  },
});
export type FlussoField = z.infer<typeof fieldSchema>;

export const indexSchema = z.looseObject({
  version: z.literal(1),
  table: identifier,
  schema: identifier.optional(),
  primary_key: identifier.optional(),
  soft_delete: z.strictObject({ column: identifier.optional(), field: label.optional(), when: filters }).optional(),
  filters,
  fields: z.array(fieldSchema),
});

const count = z.int().min(0).optional();

const sinkSchema = z.looseObject({
  type: z.string(),
  url: setting.optional(),
  username: setting.optional(),
  password: setting.optional(),
  tls_verify: z.boolean().optional(),
  pretty: z.boolean().optional(),
  batch_size: count,
  max_bytes: count,
  timeout_secs: count,
  max_retries: count,
  pipeline: z.string().optional(),
  number_of_shards: count,
  number_of_replicas: count,
  refresh_interval: z.string().optional(),
  auto_subfields: z.boolean().optional(),
  text_analysis: z.enum(['builtin', 'icu']).optional(),
});
export type FlussoSink = z.infer<typeof sinkSchema>;

const partsSchema = z.strictObject({
  host: z.string().default('127.0.0.1'),
  port: z.int().optional(),
  user: z.string().default('postgres'),
  password: setting.optional(),
  database: z.string(),
});

export const configSchema = z.looseObject({
  source: z
    .looseObject({
      type: z.literal('postgres').optional(),
      connection_url: z.union([setting, partsSchema]).optional(),
      ssl_mode: z.enum(SSL_MODES).optional(),
    })
    .default({}),
  sinks: z.record(identifier, sinkSchema).default({}),
  index: z
    .array(z.looseObject({ name: identifier, schema: label, enabled: z.boolean().optional(), on_error: onError }))
    .min(1),
  on_error: onError,
  prefix: z.string().trim().default(''),
});
export type FlussoConfig = z.infer<typeof configSchema>;
