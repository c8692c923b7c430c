import { z } from 'zod';
import { commentsSchema } from '../definition/comments';
import { pipelineSchema } from '../definition/pipeline';
import { label } from '../definition/primitives';
import { problemSchema } from '../errors';
import { endpoint, timestamp, uuidParams, wholeNumber } from './endpoint';
import { pageOf, pageQuery } from './page';

const note = z.string().trim().max(1000).optional();
const baseVersion = z.int().positive();
const comments = commentsSchema.describe('What people wrote in the YAML view.');
const versionParams = uuidParams.extend({ version: wholeNumber });

const versionSummarySchema = z.object({
  version: z.int(),
  author: z.string(),
  note: z.string().nullable(),
  createdAt: timestamp,
});

const pipelineViewSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  version: z.int(),
  definition: pipelineSchema,
  comments,
  author: z.string().describe('Who saved this version.'),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type PipelineView = z.output<typeof pipelineViewSchema>;

const savedSchema = pipelineViewSchema.extend({
  changed: z.boolean().describe('False when the definition and the comments were already those of the newest version.'),
});

const deletionSchema = z.object({
  versions: z.int(),
  runs: z.int(),
  unfinishedRuns: z.array(z.object({ id: z.int(), mode: z.string() })),
  replication: z
    .object({ slot: z.string(), publication: z.string() })
    .nullable()
    .describe('What live sync has made in the source.'),
  indexesKept: z.array(z.object({ destination: z.string(), index: z.string() })),
  indexesDropped: z.int().describe('Held releases and previous indexes, which no search reaches.'),
});
export type PipelineDeletion = z.infer<typeof deletionSchema>;

export const createPipeline = endpoint({
  method: 'POST',
  path: '/pipelines',
  summary: 'Create a pipeline',
  role: 'editor',
  body: z.strictObject({ definition: pipelineSchema, comments: comments.optional(), note }),
  response: savedSchema,
  status: 201,
});

export const listPipelineNames = endpoint({
  method: 'GET',
  path: '/pipelines/names',
  summary: "List every pipeline's id and name, without working out its health",
  role: 'viewer',
  response: z.object({ items: z.array(pipelineViewSchema.pick({ id: true, name: true })) }),
});

export const getPipeline = endpoint({
  method: 'GET',
  path: '/pipelines/{id}',
  summary: 'Get a pipeline at its newest version',
  role: 'viewer',
  params: uuidParams,
  response: pipelineViewSchema,
});

export const savePipeline = endpoint({
  method: 'PUT',
  path: '/pipelines/{id}',
  summary: 'Save a new version',
  description:
    'Answers 409 `version_conflict` when `baseVersion` is no longer the newest. Without `comments`, those of the newest version are kept.',
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ definition: pipelineSchema, comments: comments.optional(), baseVersion, note }),
  response: savedSchema,
});

export const checkIndexNames = endpoint({
  method: 'POST',
  path: '/pipelines/{id}/index-names',
  summary: 'Find the indexes of an unsaved definition that another pipeline has',
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ definition: pipelineSchema }),
  response: z.object({ problems: z.array(problemSchema) }),
});

export const renamePipeline = endpoint({
  method: 'PATCH',
  path: '/pipelines/{id}',
  summary: 'Rename a pipeline, as a new version',
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ name: label }),
  response: savedSchema,
});

export const duplicatePipeline = endpoint({
  method: 'POST',
  path: '/pipelines/{id}/duplicate',
  summary: 'Copy a pipeline',
  description: 'The copy writes to indexes of its own, named after it.',
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ name: label }),
  response: savedSchema,
  status: 201,
});

export const previewPipelineDeletion = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/deletion',
  summary: 'Say what deleting a pipeline would remove, and what would stay',
  role: 'editor',
  params: uuidParams,
  response: deletionSchema,
});

export const deletePipeline = endpoint({
  method: 'DELETE',
  path: '/pipelines/{id}',
  summary: 'Delete a pipeline and its history; its indexes stay',
  description: 'Stops its unfinished runs first. With `force`, goes on when the source cannot release the slot.',
  role: 'editor',
  params: uuidParams,
  query: z.object({ force: z.stringbool().default(false) }),
  response: deletionSchema,
});

export const listVersions = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/versions',
  summary: 'List the versions, newest first',
  role: 'viewer',
  params: uuidParams,
  query: pageQuery,
  response: pageOf(versionSummarySchema),
});

export const getVersion = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/versions/{version}',
  summary: 'Get a version as it was saved',
  role: 'viewer',
  params: versionParams,
  response: versionSummarySchema.extend({ definition: pipelineSchema, comments }),
});

export const restoreVersion = endpoint({
  method: 'POST',
  path: '/pipelines/{id}/versions/{version}/restore',
  summary: 'Save an earlier version as the newest',
  description: 'The pipeline keeps its present name, and renamed connections are followed.',
  role: 'editor',
  params: versionParams,
  body: z.strictObject({ baseVersion: baseVersion.optional() }),
  response: savedSchema,
});
