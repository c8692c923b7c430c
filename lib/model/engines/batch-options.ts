import type { EngineType } from '../connections/connection';
import { DESTINATION_DEFAULTS, type Destination } from '../definition/destination';
import type { BatchDefaults } from './definition';
import { engineOf } from './engine-of';

export type BatchOptions = BatchDefaults & Required<Pick<Destination, 'maxRetries' | 'requestTimeoutMs'>>;

/** The destination's own settings, with its engine's defaults for the rest. */
export function batchOptions(type: EngineType, destination: Partial<Destination> = {}): BatchOptions {
  const defaults = engineOf(type).batchDefaults;
  return {
    batchSize: destination.batchSize ?? defaults.batchSize,
    maxBatchBytes: destination.maxBatchBytes ?? defaults.maxBatchBytes,
    flushIntervalMs: destination.flushIntervalMs ?? defaults.flushIntervalMs,
    concurrency: destination.concurrency ?? defaults.concurrency,
    maxRetries: destination.maxRetries ?? DESTINATION_DEFAULTS.maxRetries,
    requestTimeoutMs: destination.requestTimeoutMs ?? DESTINATION_DEFAULTS.requestTimeoutMs,
  };
}
