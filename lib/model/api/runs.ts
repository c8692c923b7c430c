import { z } from 'zod';
import { label } from '../definition/primitives';
import { errorReportSchema } from '../errors';
import {
  differenceSchema,
  DRIFT_KINDS,
  RUN_MODES,
  RUN_PHASES,
  RUN_STATUSES,
  runOptionsSchema,
  TARGET_STATUSES,
} from '../runs/run';
import { endpoint, timestamp, uuidParams, wholeNumber } from './endpoint';
import { pageOf, pageQuery } from './page';

const params = z.object({ id: wholeNumber });
const count = z.number();
const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);
const allowShrink = z.boolean().optional().describe('Go on even when the index would shrink by more than `maxShrink`.');
const version = z
  .int()
  .positive()
  .optional()
  .describe('Answers 409 `version_conflict` unless this is the newest version.');
const entry = label.optional().describe('The name of one entry of `indexes`. Without it, all of them.');

const countsSchema = z.object({
  expected: count.nullable(),
  read: count,
  written: count,
  rejected: count,
  deleted: count,
  missing: count,
  stale: count,
  extra: count,
  settings: count.describe('Settings that a verify or a repair found changed in the engine.'),
  skipped: count.describe('Read, and not sent, since the engine already had them.'),
  mended: count.describe(
    'Of those that live sync wrote or deleted, the ones that only a comparison showed to be wrong.',
  ),
});

export const runSchema = z.object({
  id: z.int(),
  pipelineId: z.uuid(),
  pipelineName: z.string(),
  version: z.int(),
  mode: z.enum(RUN_MODES),
  options: runOptionsSchema,
  status: z.enum(RUN_STATUSES),
  phase: z.enum(RUN_PHASES),
  request: z.enum(['cancel', 'pause']).nullable().describe('What its worker has been asked to do.'),
  unattended: z.boolean().describe('True while no living worker holds the run or could take it.'),
  trigger: z.enum(['manual', 'schedule', 'command']),
  startedBy: z.string(),
  error: errorReportSchema.nullable(),
  counts: countsSchema,
  createdAt: timestamp,
  startedAt: timestamp.nullable(),
  finishedAt: timestamp.nullable(),
  idleMs: count.describe('Of the time since its start, how long it lay failed or cancelled before a resume.'),
});
export type RunView = z.output<typeof runSchema>;

export const liveMeasuresSchema = z.object({
  lagMs: count.nullable().describe('The age of the oldest change that has not reached every index.'),
  backlog: count.nullable().describe('Pending keys.'),
  retainedWalBytes: count.nullable(),
});
export type LiveMeasures = z.output<typeof liveMeasuresSchema>;

const targetSchema = countsSchema.extend({
  destination: z.string(),
  entry: z.string(),
  indexName: z.string(),
  status: z.enum(TARGET_STATUSES),
  phase: z.enum(RUN_PHASES),
  error: errorReportSchema.nullable(),
  confirmed: z.boolean().describe('False when the engine accepted the documents but was not asked to confirm them.'),
  bytes: count,
  sourceMs: count,
  engineMs: count,
});

const runDetailSchema = runSchema.extend({
  newestVersion: z.int(),
  outdated: z.boolean().describe("True when the newest version differs from the run's in more than its name."),
  resumable: z.boolean(),
  documentsPerSecond: count.nullable().describe('Over the last few samples of an unfinished run.'),
  live: liveMeasuresSchema.nullable(),
  phases: z.array(z.object({ phase: z.enum(RUN_PHASES), at: timestamp })).describe('The last 50 that it entered.'),
  phaseMs: z
    .partialRecord(z.enum(RUN_PHASES), z.number())
    .describe('The time spent in each phase since the run was last queued, without a stay that still lasts.'),
  targets: z.array(targetSchema),
});
export type RunDetail = z.output<typeof runDetailSchema>;

const runFilterSchema = z.object({
  pipelineId: z.uuid().optional(),
  status: z.array(z.enum(RUN_STATUSES)).max(RUN_STATUSES.length).optional(),
  mode: z.enum(RUN_MODES).optional(),
  from: moment.optional().describe('Created at or after this time. A bare date is midnight in UTC.'),
  to: moment.optional().describe('Created before this time.'),
});
export type RunFilter = z.output<typeof runFilterSchema>;

export const listRuns = endpoint({
  method: 'GET',
  path: '/runs',
  summary: 'List runs, newest first',
  role: 'viewer',
  query: pageQuery.extend(runFilterSchema.shape),
  response: pageOf(runSchema),
});

export const getRun = endpoint({
  method: 'GET',
  path: '/runs/{id}',
  summary: 'Get a run, with its progress for each index and destination',
  role: 'viewer',
  params,
  response: runDetailSchema,
});

export const listRunEvents = endpoint({
  method: 'GET',
  path: '/runs/{id}/events',
  summary: "Read a run's log, newest first",
  role: 'viewer',
  params,
  query: pageQuery,
  response: pageOf(
    z.object({ id: z.int(), at: timestamp, level: z.enum(['info', 'warning', 'error']), message: z.string() }),
  ),
});

export const listDrift = endpoint({
  method: 'GET',
  path: '/runs/{id}/drift',
  summary: 'List the first findings of a verify or repair run',
  role: 'editor',
  params,
  query: pageQuery.extend({ kind: z.enum(DRIFT_KINDS).optional() }),
  response: pageOf(
    z.object({
      id: z.int(),
      destination: z.string(),
      entry: z.string(),
      kind: z.enum(DRIFT_KINDS),
      documentId: z.string(),
      key: z.array(z.string()).nullable(),
      differences: z.array(differenceSchema),
    }),
  ),
});

const startSchema = z.strictObject({ mode: z.enum(RUN_MODES).default('full'), index: entry, allowShrink, version });
export type RunRequest = z.output<typeof startSchema>;

const control = { method: 'POST', role: 'editor', response: runSchema, status: 202 } as const;

export const startRun = endpoint({
  ...control,
  path: '/pipelines/{id}/runs',
  summary: 'Start a run of the newest version',
  description: 'While a run of that mode is unfinished, answers with it and starts no other.',
  params: uuidParams,
  body: startSchema,
});

export const rebuildIndex = endpoint({
  ...control,
  path: '/pipelines/{id}/rebuild',
  summary: 'Rebuild one index, or all: through live sync where it runs, and otherwise by a full run',
  params: uuidParams,
  body: z.strictObject({ index: entry }),
});

export const cancelRun = endpoint({
  ...control,
  path: '/runs/{id}/cancel',
  summary: 'Cancel a run, or stop live sync and drop its slot and publication',
  description:
    'When the source cannot be reached to release the slot, live sync carries on. With `force` it stops, and the slot becomes a leftover.',
  params,
  query: z.object({ force: z.stringbool().default(false) }),
});

export const pauseRun = endpoint({
  ...control,
  path: '/runs/{id}/pause',
  summary: 'Pause the delivery of live sync; capture goes on',
  params,
});

export const resumeRun = endpoint({
  ...control,
  path: '/runs/{id}/resume',
  summary: 'Resume a failed or cancelled run from its checkpoints, or paused live sync',
  params,
  body: z.strictObject({ allowShrink }),
});

export const applyVersion = endpoint({
  ...control,
  path: '/runs/{id}/apply',
  summary: 'Move live sync to the newest version',
  params,
  body: z.strictObject({ allowShrink, version }),
});

export const stopPipeline = endpoint({
  method: 'POST',
  path: '/pipelines/{id}/stop',
  summary: "Cancel a pipeline's unfinished runs, and release live sync's slot and publication",
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ force: z.boolean().optional().describe('Stop even when the source cannot be reached.') }),
  response: z.object({
    runs: z.array(runSchema),
    slot: z.string().nullable().describe('The slot that it had.'),
    leftovers: z.array(
      z.object({ slot: z.string(), address: z.string().nullable(), obstacle: z.string().nullable(), sql: z.string() }),
    ),
  }),
});
