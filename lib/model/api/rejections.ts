import { z } from 'zod';
import { endpoint, timestamp, uuidParams, wholeNumber } from './endpoint';
import { pageOf, pageQuery } from './page';
import { runSchema } from './runs';

const groupSchema = z.object({
  destination: z.string(),
  entry: z.string(),
  code: z.string(),
  field: z.string().nullable(),
});

export const rejectionSchema = groupSchema.extend({
  id: z.int(),
  runId: z.int(),
  key: z.array(z.string()).describe('Empty where the entry has no key.'),
  documentId: z.string(),
  reason: z.string(),
  document: z.string().nullable().describe('JSON text. That of a long document is cut short.'),
  earlierVersionStays: z.boolean(),
  at: timestamp,
});
export type RejectionView = z.output<typeof rejectionSchema>;

const countedGroupSchema = groupSchema.extend({
  count: z.int(),
  lastAt: timestamp,
  reason: z.string().nullable().describe("One document's reason. Null for viewers, since it may quote a value."),
});
export type RejectionGroup = z.output<typeof countedGroupSchema>;

const filterSchema = z.object({
  runId: wholeNumber.optional(),
  destination: z.string().optional(),
  entry: z.string().optional(),
  code: z.string().optional(),
  field: z.string().optional().describe('Given with `code` and left out, only rejections that name no field.'),
});
export type RejectionFilter = z.output<typeof filterSchema>;

export const listRejectionGroups = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/rejections/groups',
  summary: 'Count the rejected documents by reason; the 200 largest groups',
  role: 'viewer',
  params: uuidParams,
  query: filterSchema.pick({ runId: true }),
  response: z.object({ items: z.array(countedGroupSchema) }),
});

export const listRejections = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/rejections',
  summary: 'List the rejected documents, newest first',
  role: 'editor',
  params: uuidParams,
  query: pageQuery.extend(filterSchema.shape),
  response: pageOf(rejectionSchema),
});

export const exportRejections = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/rejections/export',
  summary: 'Export the rejected documents as CSV',
  role: 'editor',
  params: uuidParams,
  query: filterSchema,
  produces: 'text/csv',
});

export const retryRejections = endpoint({
  method: 'POST',
  path: '/pipelines/{id}/rejections/retry',
  summary: 'Build and write rejected documents again: those listed, or all',
  description: 'Answers with the run that does it: live sync, the load that stopped at one of them, or else a repair.',
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ ids: z.array(z.int()).min(1).max(1000).optional() }),
  response: runSchema,
  status: 202,
});
