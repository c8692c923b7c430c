import { z } from 'zod';

export const RUN_MODES = ['full', 'incremental', 'live', 'verify', 'repair', 'release'] as const;
export type RunMode = (typeof RUN_MODES)[number];

/** The batch runs that bring indexes to their version. Nothing works beside one of them. */
export const LOADING_MODES: RunMode[] = ['full', 'incremental', 'release'];

/** `degraded` and `paused` are live runs that still capture changes but do not deliver all of them. */
export const UNFINISHED_STATUSES = ['queued', 'running', 'degraded', 'paused'] as const;
/** A `held` run did its work, but its version does not serve: a gate stopped it. */
export const FINISHED_STATUSES = [
  'succeeded',
  'rejections',
  'drift',
  'held',
  'failed',
  'cancelled',
  'stopped',
] as const;
export const RUN_STATUSES = [...UNFINISHED_STATUSES, ...FINISHED_STATUSES] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** `waiting` is for the engine to make documents searchable. `following` is the steady state of live sync. */
export const RUN_PHASES = [
  'queued',
  'preparing',
  'loading',
  'waiting',
  'swapping',
  'following',
  'comparing',
  'repairing',
] as const;
export type RunPhase = (typeof RUN_PHASES)[number];

export const TARGET_STATUSES = ['running', 'succeeded', 'failed', 'degraded', 'halted', 'stopped'] as const;
export type TargetStatus = (typeof TARGET_STATUSES)[number];

export const DRIFT_KINDS = ['missing', 'stale', 'extra', 'settings'] as const;
export type DriftKind = (typeof DRIFT_KINDS)[number];

export const runOptionsSchema = z.strictObject({
  /** Only this entry, and those that share an index with it. */
  index: z.string().optional(),
  /** Swap even when the index would shrink by more than `maxShrink`. */
  allowShrink: z.boolean().optional(),
  /** For a repair: rewrite the listed rejections, instead of comparing the whole index. */
  rejectedOnly: z.boolean().optional(),
  /** With `rejectedOnly`: only these rejections. */
  rejectionIds: z.array(z.int()).max(1000).optional(),
  /** For a release run: carry out a promotion or a rollback, and build nothing. */
  requested: z.enum(['promote', 'rollback']).optional(),
  /** For live sync: how many of those it has been asked for. A change makes its worker look. */
  requests: z.int().optional(),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

/** One field that differs between a fresh build and the index. Values are JSON text; an absent one is left out. */
export const differenceSchema = z.object({
  path: z.string(),
  source: z.string().optional(),
  indexed: z.string().optional(),
});
export type Difference = z.infer<typeof differenceSchema>;
