import { z } from 'zod';
import { connectionSchema } from '../connections/connection';
import { MAX_SCHEDULES, writtenScheduleSchema } from '../monitoring/schedule';
import { DEFAULT_PATROL_SECONDS } from '../runs/patrol';
import { destinationSchema } from './destination';
import { fieldSchema } from './field';
import { LIMITS } from './limits';
import { envReference, exactName, jsonObject, label, sqlText } from './primitives';
import { filtersSchema, followsSchema, QUERY_NAME, tableOf } from './relation';
import { releaseSchema, searchKeys } from './search';

const onError = z.enum(['stop', 'skip']);
export type OnError = z.infer<typeof onError>;

const ROW_SECURITY_MODES = ['refuse', 'apply'] as const;
export type RowSecurity = (typeof ROW_SECURITY_MODES)[number];

/** A slot that holds more than this, and that nobody reads, is released. */
export const DEFAULT_MAX_RETAINED_WAL_MB = 10_240;

export const indexSchema = z.strictObject({
  name: label.optional(),
  index: z.union([label, envReference]).optional(),
  /** One index for each value. */
  forEach: z
    .record(
      label,
      z
        .array(z.union([label, z.number()]))
        .min(1)
        .max(LIMITS.variableValues),
    )
    .optional(),
  schema: exactName.optional(),
  table: exactName.optional(),
  /** One SELECT, in place of `table`. */
  sql: sqlText.optional(),
  /** For a source that is an index: a filter in that engine's own language. */
  query: z.union([sqlText, jsonObject]).optional(),
  follows: followsSchema.optional(),
  key: z.array(exactName).max(32).optional(),
  keyDelimiter: z.string().min(1).max(8).optional(),
  routing: exactName.optional(),
  /** One document for each passage of a text. */
  split: z
    .strictObject({
      field: exactName,
      maxCharacters: z.int32().min(2),
      /** How much of a passage's end the next one repeats, at most. */
      overlap: z.int32().min(0).optional(),
    })
    .optional(),
  filters: filtersSchema.optional(),
  softDelete: z
    .strictObject({ column: exactName.optional(), field: exactName.optional(), when: filtersSchema.optional() })
    .optional(),
  cursor: exactName.optional(),
  /** How far behind its last cursor an incremental run starts: seconds for a time, units for a number. */
  lookBack: z.number().min(0).optional(),
  allColumns: z.boolean().optional(),
  exclude: z.array(exactName).optional(),
  options: z
    .strictObject({
      opensearch: z.strictObject({ settings: jsonObject.optional(), mappings: jsonObject.optional() }).optional(),
      elasticsearch: z.strictObject({ settings: jsonObject.optional(), mappings: jsonObject.optional() }).optional(),
      meilisearch: z.strictObject({ primaryKey: exactName.optional(), settings: jsonObject.optional() }).optional(),
      typesense: jsonObject.optional(),
    })
    .optional(),
  onError: onError.optional(),
  enabled: z.boolean().optional(),
  fields: z.array(fieldSchema).optional(),
  ...searchKeys,
});
/** One entry of a pipeline's `indexes`. Schemas fill in no defaults, so what is stored is what was written. */
export type IndexEntry = z.infer<typeof indexSchema>;

export const pipelineSchema = z.strictObject({
  name: label,
  source: label,
  onError: onError.optional(),
  maxDocumentsPerSecond: z.number().positive().optional(),
  maxSourceConnections: z.int().positive().max(64).optional(),
  /** `apply` indexes what the role's policies let it see. Otherwise a policy that may hide rows is an error. */
  rowSecurity: z.enum(ROW_SECURITY_MODES).optional(),
  /** Everything is read back and compared at most this often. Zero turns the patrol off. */
  patrolSeconds: z.int32().min(0).optional(),
  maxRetainedWalMb: z.int32().positive().optional(),
  release: releaseSchema.optional(),
  /** Saving them replaces the pipeline's schedules. They are no part of a version. */
  schedules: z.array(writtenScheduleSchema).max(MAX_SCHEDULES).optional(),
  destinations: z.array(destinationSchema).max(LIMITS.destinations),
  indexes: z.array(indexSchema).min(1).max(LIMITS.indexes),
});
export type Pipeline = z.infer<typeof pipelineSchema>;

export const pipelineFileSchema = z.strictObject({
  version: z.literal(1),
  connections: z.record(label, connectionSchema).optional(),
  pipeline: pipelineSchema,
});
export type PipelineFile = z.infer<typeof pipelineFileSchema>;

export function entryName(entry: IndexEntry): string {
  return entry.name ?? (entry.table === undefined ? QUERY_NAME : `${tableOf(entry).schema}.${entry.table}`);
}

export function errorPolicy(pipeline: Pipeline, entry: IndexEntry): OnError {
  return entry.onError ?? pipeline.onError ?? 'stop';
}

/** Keys that steer a run, and leave its index as it is. */
export const RUN_KEYS: (keyof IndexEntry)[] = ['onError', 'cursor', 'lookBack', 'tests'];

/** Follows renamed connections. An index is named after the source, so a renamed source leaves its old name as the prefix. */
export function renameConnections(pipeline: Pipeline, newNames: ReadonlyMap<string, string>): Pipeline {
  const source = newNames.get(pipeline.source) ?? pipeline.source;
  const destinations = pipeline.destinations.map(({ connection, ...options }) => {
    const { indexPrefix = '' } = options;
    const pin = source !== pipeline.source && typeof indexPrefix === 'string' && indexPrefix.trim() === '';
    return {
      connection: newNames.get(connection) ?? connection,
      ...options,
      ...(pin && { indexPrefix: pipeline.source }),
    };
  });
  return { ...pipeline, source, destinations };
}

export function patrolMs({ patrolSeconds = DEFAULT_PATROL_SECONDS }: Pipeline): number {
  return patrolSeconds * 1000;
}
