import { z } from 'zod';
import { pipelineSchema } from '../definition/pipeline';
import { jsonObject, label } from '../definition/primitives';
import { explanationSchema, previewSchema, rowCheckSchema } from '../documents/preview';
import { problemSchema } from '../errors';
import { endpoint } from './endpoint';

const entryRequest = z.strictObject({
  definition: pipelineSchema.describe('It need not be saved. Its connections must be.'),
  index: label.describe('The name of one of its entries.'),
  destination: label.optional().describe('The connection whose encoding is used. Default: plain JSON.'),
});
export type EntryRequest = z.infer<typeof entryRequest>;

export const previewMapping = endpoint({
  method: 'POST',
  path: '/mappings/preview',
  summary: 'Build one document from a real row',
  description: 'The document is JSON text, so that long numbers keep their digits.',
  role: 'editor',
  body: entryRequest.extend({
    key: z
      .array(z.string().max(10_000))
      .min(1)
      .max(32)
      .optional()
      .describe('The text of each key column. Default: the first row.'),
  }),
  response: previewSchema,
});

export const explainMapping = endpoint({
  method: 'POST',
  path: '/mappings/sql',
  summary: "Get the query that builds an entry's documents, and its plan",
  role: 'editor',
  body: entryRequest,
  response: explanationSchema,
});

export const checkMapping = endpoint({
  method: 'POST',
  path: '/mappings/check',
  summary: 'Check a definition against its source',
  role: 'editor',
  body: entryRequest.omit({ destination: true }).partial({ index: true }),
  response: z.object({ problems: z.array(problemSchema) }),
});

export const checkMappingRows = endpoint({
  method: 'POST',
  path: '/mappings/check-rows',
  summary: 'Build up to 1,000 documents, and report nulls, sizes and rejections',
  role: 'editor',
  body: entryRequest,
  response: rowCheckSchema,
});

const inspectedIndexSchema = z.object({
  name: z.string().describe('The name that searches use.'),
  existing: z.object({ physicalName: z.string(), documents: z.number(), mapping: jsonObject }).nullable(),
  owner: z
    .object({
      id: z.uuid(),
      name: z.string(),
      mapped: z.boolean().describe('Whether it still holds the name.'),
      written: z.boolean().describe('Whether the documents are its own.'),
    })
    .nullable()
    .describe('The pipeline that last claimed the name.'),
});
export type InspectedIndex = z.infer<typeof inspectedIndexSchema>;

export const getExistingIndex = endpoint({
  method: 'POST',
  path: '/mappings/existing-index',
  summary: 'Get the mapping of the index that an entry would fill, as the engine has it now',
  role: 'editor',
  body: entryRequest.required({ destination: true }),
  response: inspectedIndexSchema,
});
