import { z } from 'zod';
import { exactName, label, setting } from './primitives';

export const SCHEMA_MODES = ['create_if_missing', 'recreate', 'must_exist'] as const;
export const DATA_MODES = ['swap', 'clear', 'append', 'must_be_empty'] as const;

const milliseconds = z
  .int()
  .positive()
  .max(2 ** 31 - 1);

/** The engine is known only from the connection, so this takes every engine's keys; a check warns of foreign ones. */
export const destinationSchema = z.strictObject({
  connection: label,
  indexPrefix: setting.optional(),
  schemaMode: z.enum(SCHEMA_MODES).optional(),
  dataMode: z.enum(DATA_MODES).optional(),
  adopt: z.boolean().optional(),
  maxShrink: z.number().min(0).max(1).optional(),
  batchSize: z.int().positive().max(1_000_000).optional(),
  maxBatchBytes: z.int().positive().max(100_000_000).optional(),
  flushIntervalMs: z.int().min(0).max(3_600_000).optional(),
  concurrency: z.int().positive().max(32).optional(),
  maxRetries: z.int().min(0).max(1000).optional(),
  requestTimeoutMs: milliseconds.optional(),

  shards: z.int().positive().optional(),
  replicas: z.int().min(0).optional(),
  refreshInterval: z.union([z.string().trim().min(1), z.literal(-1)]).optional(),
  ingestPipeline: label.optional(),
  autoSubfields: z.boolean().optional(),

  primaryKey: exactName.optional(),
  gzip: z.boolean().optional(),
  waitForTasks: z.boolean().optional(),
  taskTimeoutMs: milliseconds.optional(),

  allowCascade: z.boolean().optional(),
});
export type Destination = z.infer<typeof destinationSchema>;

export const DESTINATION_DEFAULTS = {
  schemaMode: 'create_if_missing',
  dataMode: 'swap',
  maxShrink: 0.5,
  maxRetries: 8,
  requestTimeoutMs: 60_000,
} as const satisfies Partial<Destination>;

/** A change to one of these changes the index itself, so it takes a rebuild. */
export const INDEX_SHAPING_KEYS: (keyof Destination)[] = [
  'indexPrefix',
  'shards',
  'replicas',
  'refreshInterval',
  'ingestPipeline',
  'autoSubfields',
  'primaryKey',
];
