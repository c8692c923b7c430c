import { z } from 'zod';
import { checkSchema, HEALTHS } from '../monitoring/health';
import { SAMPLE_WINDOWS } from '../monitoring/sample-window';
import { comparisonSchema, progressSchema, settingDriftSchema, unfollowedSchema } from '../runs/patrol';
import { RELEASE_ACTIONS } from '../runs/release';
import { RUN_STATUSES } from '../runs/run';
import { endpoint, timestamp, uuidParams } from './endpoint';
import { pageOf, pageQuery } from './page';
import { liveMeasuresSchema, runSchema } from './runs';

const statusSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  version: z.int(),
  source: z.string(),
  destinations: z.array(z.string()),
  health: z.enum(HEALTHS),
  checks: z.array(checkSchema),
  freshAt: timestamp.nullable().describe('The moment up to which the indexes are known to hold the changes.'),
  rejections: z.int(),
  live: liveMeasuresSchema.extend({ runId: z.int(), status: z.enum(RUN_STATUSES) }).nullable(),
  recentRuns: z
    .array(runSchema.pick({ id: true, mode: true, options: true, status: true, unattended: true, createdAt: true }))
    .describe('Newest first.'),
});
export type PipelineStatus = z.output<typeof statusSchema>;

const indexSchema = z.object({
  destination: z.string(),
  name: z.string(),
  searchable: z.boolean().describe('False for a destination that keeps nothing.'),
  version: z.int(),
  entries: z.array(z.object({ name: z.string(), key: z.array(z.string()) })),
  rebuildReason: z.string().nullable(),
  builtAt: timestamp.nullable(),
  documents: z.number().nullable().describe('As the engine counted them at `countedAt`.'),
  countedAt: timestamp.nullable(),
  comparison: comparisonSchema.nullable().describe('The last time that all of it was read back and compared.'),
  progress: progressSchema.nullable().describe('Of the pass or the read-back that the patrol is making.'),
  passReason: z.string().nullable().describe('Why it is owed a pass.'),
  passedAt: timestamp.nullable().describe('When its last complete pass began.'),
  unfollowed: z.array(unfollowedSchema).describe('The parts whose changes only a pass finds.'),
  settingsDrift: z.array(settingDriftSchema),
});
export type IndexView = z.output<typeof indexSchema>;

const workerSchema = z.object({
  id: z.string(),
  host: z.string(),
  pid: z.int(),
  alive: z.boolean(),
  foreground: z.boolean().describe('True inside `indexloom run`, which takes nothing from the queue.'),
  memoryBytes: z.number(),
  runIds: z.array(z.int()),
  startedAt: timestamp,
  heartbeatAt: timestamp,
});
export type WorkerView = z.output<typeof workerSchema>;

const pointSchema = liveMeasuresSchema.extend({
  at: timestamp,
  documents: z.number().describe('Written or deleted in this step. Lag, backlog and WAL are its highest.'),
  skipped: z.number().describe('Not sent in this step, since the engine already had them.'),
  mended: z.number().describe('Mended by the patrol in this step.'),
});
export type SamplePoint = z.output<typeof pointSchema>;

const read = { method: 'GET', role: 'viewer' } as const;

export const listPipelines = endpoint({
  ...read,
  path: '/pipelines',
  summary: 'List every pipeline with its health, by name',
  response: z.object({ items: z.array(statusSchema) }),
});

export const getPipelineStatus = endpoint({
  ...read,
  path: '/pipelines/{id}/status',
  summary: "Get a pipeline's health checks, and the indexes that it has built",
  params: uuidParams,
  response: statusSchema.extend({ indexes: z.array(indexSchema) }),
});

export const listTimeline = endpoint({
  ...read,
  path: '/pipelines/{id}/timeline',
  summary: "List a pipeline's runs, edits and releases together, newest first",
  params: uuidParams,
  query: pageQuery.extend({
    cursor: z
      .string()
      .regex(/^\d{16}$/, 'Not a cursor that this API gave')
      .transform(Number)
      .optional(),
  }),
  response: pageOf(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('run'), at: timestamp, run: runSchema }),
      z.object({
        kind: z.literal('version'),
        at: timestamp,
        version: z.int(),
        author: z.string(),
        note: z.string().nullable(),
      }),
      z.object({
        kind: z.literal('release'),
        at: timestamp,
        action: z.enum(RELEASE_ACTIONS),
        by: z.string(),
        message: z.string(),
      }),
    ]),
  ),
});

export const listSamples = endpoint({
  ...read,
  path: '/samples',
  summary: 'Get throughput, lag, backlog and retained WAL over time, for one pipeline or all',
  query: z.object({ pipelineId: z.uuid().optional(), window: z.enum(SAMPLE_WINDOWS).default('1h') }),
  response: z.object({ stepSeconds: z.int(), items: z.array(pointSchema) }),
});

export const listWorkers = endpoint({
  ...read,
  path: '/workers',
  summary: 'List the workers',
  response: z.object({ items: z.array(workerSchema) }),
});

const leftoverSlotSchema = z.object({
  id: z.uuid(),
  slot: z.string(),
  pipelineName: z.string(),
  address: z.string().nullable(),
  shared: z.boolean().describe('Another install may own it. It is dropped after ten minutes unread.'),
  obstacle: z.string().nullable().describe('Why the last attempt to drop it failed.'),
  retainedBytes: z.number().nullable(),
  sql: z.string().describe('Drops it.'),
  createdAt: timestamp,
});
export type LeftoverSlotView = z.output<typeof leftoverSlotSchema>;

export const listLeftoverSlots = endpoint({
  ...read,
  path: '/leftover-slots',
  summary: 'List the replication slots that no pipeline reads, and that have yet to be dropped',
  response: z.object({ items: z.array(leftoverSlotSchema) }),
});

export const forgetLeftoverSlot = endpoint({
  method: 'DELETE',
  path: '/leftover-slots/{id}',
  summary: 'Stop trying to drop a leftover slot, as when its server is gone',
  role: 'editor',
  params: uuidParams,
});

export const getMetrics = endpoint({
  ...read,
  path: '/metrics',
  summary: 'Get metrics in the text format of Prometheus',
  produces: 'text/plain',
});
