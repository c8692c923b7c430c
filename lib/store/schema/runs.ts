import { sql } from 'drizzle-orm';
import {
  bigint,
  bigserial,
  boolean,
  index,
  integer,
  json,
  primaryKey,
  text,
  unique,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import type { ErrorReport } from '@/lib/model/errors';
import {
  DRIFT_KINDS,
  RUN_MODES,
  RUN_PHASES,
  RUN_STATUSES,
  TARGET_STATUSES,
  type Difference,
  type RunOptions,
} from '@/lib/model/runs/run';
import { app, moment, now } from './namespace';
import { pipelineId } from './pipelines';

const serialId = () => bigserial({ mode: 'number' }).primaryKey();
const counter = () => bigint({ mode: 'number' }).notNull().default(0);

export const workers = app.table('workers', {
  id: text().primaryKey(),
  host: text().notNull(),
  pid: integer().notNull(),
  /** A worker inside `indexloom run`, which takes nothing from the queue. */
  foreground: boolean().notNull(),
  /** What the queue records as the holder of this worker's jobs. */
  poolId: text(),
  memoryBytes: counter(),
  startedAt: now(),
  heartbeatAt: now(),
});

export const runs = app.table(
  'runs',
  {
    id: serialId(),
    pipelineId: pipelineId(),
    /** For a live run, the version last applied. */
    version: integer().notNull(),
    mode: text({ enum: RUN_MODES }).notNull(),
    options: json().$type<RunOptions>().notNull().default({}),
    status: text({ enum: RUN_STATUSES }).notNull().default('queued'),
    phase: text({ enum: RUN_PHASES }).notNull().default('queued'),
    /** What a user has asked of the worker that holds the run. */
    request: text({ enum: ['cancel', 'pause'] }),
    /** Only a worker inside `indexloom run` may take it. */
    foreground: boolean().notNull().default(false),
    workerId: text(),
    /** Rises each time a worker takes the run, which fences off the one before. */
    attempt: integer().notNull().default(0),
    trigger: text({ enum: ['manual', 'schedule', 'command'] }).notNull(),
    startedBy: text().notNull(),
    error: json().$type<ErrorReport>(),
    createdAt: now(),
    startedAt: moment(),
    finishedAt: moment(),
    /** The time between its failures and their resumes. */
    idleMs: counter(),
  },
  (table) => [
    uniqueIndex('runs_one_unfinished')
      .on(table.pipelineId, table.mode)
      .where(sql`finished_at is null`),
    index().on(table.pipelineId, table.id),
    index().on(table.pipelineId, table.mode, table.id),
    index().on(table.status, table.id),
    index().on(table.mode, table.id),
    index().on(table.createdAt),
  ],
);

export const runId = () =>
  bigint({ mode: 'number' })
    .notNull()
    .references(() => runs.id, { onDelete: 'cascade' });

/** A run's progress for one entry in one destination. Outside verify and repair, read = written + skipped + rejected. */
export const runTargets = app.table(
  'run_targets',
  {
    id: serialId(),
    runId: runId(),
    destination: text().notNull(),
    entry: text().notNull(),
    indexName: text().notNull(),
    status: text({ enum: TARGET_STATUSES }).notNull().default('running'),
    phase: text({ enum: RUN_PHASES }).notNull().default('preparing'),
    error: json().$type<ErrorReport>(),
    /** False when `written` counts documents that the engine accepted but was not asked to confirm. */
    confirmed: boolean().notNull().default(true),
    /** How many documents the load is expected to read, once that is known. */
    expected: bigint({ mode: 'number' }),
    read: counter(),
    written: counter(),
    rejected: counter(),
    deleted: counter(),
    bytes: counter(),
    sourceMs: counter(),
    engineMs: counter(),
    missing: counter(),
    stale: counter(),
    extra: counter(),
    /** Settings that differ, in a verify or a repair. */
    settings: counter(),
    /** Built or compared, and not sent, since the engine already has them. */
    skipped: counter(),
    /** Of those that live sync wrote or deleted, the ones that only a comparison showed to be wrong. */
    mended: counter(),
  },
  (table) => [unique().on(table.runId, table.destination, table.entry)],
);

export const runEvents = app.table(
  'run_events',
  {
    id: serialId(),
    runId: runId(),
    at: now(),
    level: text({ enum: ['info', 'warning', 'error'] }).notNull(),
    message: text().notNull(),
    /** The message in full, where that may quote a row. Viewers do not see it. */
    detail: text(),
    /** Set when the event is the run entering this phase. */
    phase: text({ enum: RUN_PHASES }),
  },
  (table) => [index().on(table.runId, table.id), index().on(table.at)],
);

/** Taken every few seconds while a run works, and at its end. The last three measures are for live runs. */
export const samples = app.table(
  'samples',
  {
    id: serialId(),
    runId: runId(),
    pipelineId: pipelineId(),
    at: now(),
    /** Written or deleted by the run so far. */
    documents: counter(),
    skipped: counter(),
    mended: counter(),
    /** The age of the oldest change that has not reached every index. */
    lagMs: bigint({ mode: 'number' }),
    backlog: bigint({ mode: 'number' }),
    retainedWalBytes: bigint({ mode: 'number' }),
  },
  (table) => [index().on(table.runId, table.id), index().on(table.pipelineId, table.at)],
);

/** Open rejections: a row goes when its document is later written or deleted. */
export const rejections = app.table(
  'rejections',
  {
    id: serialId(),
    pipelineId: pipelineId(),
    /** The run that last rejected it. Not a foreign key, since a rejection outlives the history. */
    runId: bigint({ mode: 'number' }).notNull(),
    /** An older generation's write does not clear it. */
    generationId: bigint({ mode: 'number' }).notNull(),
    destination: text().notNull(),
    entry: text().notNull(),
    /** A JSON array of the key's parts; empty where the entry has no key. */
    key: text().notNull(),
    /** Keys may be longer than an index can hold. */
    keyHash: text().notNull(),
    documentId: text().notNull(),
    code: text().notNull(),
    reason: text().notNull(),
    field: text(),
    document: text(),
    /** What a pass last saw of its document, so that passes try it again only when that changes. */
    hash: uuid(),
    /** An earlier version of the document may still be in the index. */
    earlierVersionStays: boolean().notNull(),
    at: now(),
  },
  (table) => [
    unique().on(table.pipelineId, table.destination, table.entry, table.keyHash),
    index().on(table.pipelineId, table.id),
    index().on(table.runId),
  ],
);

/** The first findings of a verify or repair run. `run_targets` counts them all. */
export const drift = app.table(
  'drift',
  {
    id: serialId(),
    runId: runId(),
    destination: text().notNull(),
    entry: text().notNull(),
    kind: text({ enum: DRIFT_KINDS }).notNull(),
    documentId: text().notNull(),
    key: text(),
    differences: json().$type<Difference[]>().notNull(),
  },
  (table) => [index().on(table.runId, table.id)],
);

/** Scratch space in which a run sets an index beside its source without holding either in memory. */
export const comparisons = app.table(
  'comparisons',
  {
    runId: runId(),
    scope: text().notNull(),
    documentId: text().notNull(),
    entry: text(),
    key: text(),
    indexedHash: text(),
    sourceHash: text(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.scope, table.documentId] })],
);
