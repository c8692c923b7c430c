import { z } from 'zod';
import { label } from '../definition/primitives';
import { WRITE_CAUSES } from '../runs/patrol';
import { preflightCheckSchema } from '../runs/preflight';
import { differenceSchema } from '../runs/run';
import { endpoint, timestamp, uuidParams } from './endpoint';
import { rejectionSchema } from './rejections';

const ofIndex = { destination: label, index: label.describe('The name of the index in the engine.') };
const inspect = { method: 'POST', role: 'editor', params: uuidParams } as const;

export const SIDES = ['serving', 'candidate', 'previous'] as const;
export type Side = (typeof SIDES)[number];

const searchSchema = z.strictObject({
  ...ofIndex,
  side: z.enum(SIDES).default('serving').describe('The index that serves, a held release, or the previous index.'),
  query: z.string().max(1000).default(''),
  filters: z
    .array(z.strictObject({ field: z.string().max(1000), value: z.string().max(1000) }))
    .max(50)
    .default([])
    .describe('Values of facets or filterable fields that hits must have.'),
  ranges: z
    .array(z.strictObject({ field: z.string().max(1000), min: z.number().optional(), max: z.number().optional() }))
    .max(50)
    .default([]),
  sort: z.strictObject({ field: z.string().max(1000), direction: z.enum(['asc', 'desc']) }).optional(),
  page: z.int().min(1).max(100).default(1),
  limit: z.int().min(1).max(100).default(10),
});
export type IndexSearch = z.output<typeof searchSchema>;

export const searchIndex = endpoint({
  ...inspect,
  path: '/pipelines/{id}/search',
  summary: 'Search an index that the pipeline has built',
  body: searchSchema,
  response: z.object({
    total: z.number(),
    totalIsLowerBound: z.boolean().describe('The engine stopped counting at `total`, so there may be more.'),
    tookMs: z.number(),
    hits: z.array(
      z.object({
        id: z.string(),
        key: z.array(z.string()).nullable().describe('The source key, where it is known.'),
        entry: z.string().nullable(),
        matches: z
          .array(z.object({ field: z.string(), words: z.array(z.string()) }))
          .describe('The words that the engine matched.'),
        body: z.string().describe('JSON text.'),
      }),
    ),
    facets: z.array(
      z.object({ field: z.string(), values: z.array(z.object({ value: z.string(), count: z.number() })) }),
    ),
    curl: z.string(),
  }),
});

export const describeIndex = endpoint({
  ...inspect,
  path: '/pipelines/{id}/usage',
  summary: "Get the type of an index's documents, a query for its engine's client, and what searches can sort by",
  body: z.strictObject(ofIndex),
  response: z.object({
    types: z.string().describe('TypeScript.'),
    snippet: z.string().describe('A JavaScript module.'),
    sortable: z.array(z.string()),
    ranged: z.array(z.string()).describe('The numbers that can be filtered by a range.'),
  }),
});

const traceSchema = z.strictObject({
  ...ofIndex,
  entry: label.optional().describe('Needed where several entries share the index.'),
  key: z.array(z.string().max(10_000)).min(1).max(32).describe('The text of each key column.'),
});
export type KeyTrace = z.output<typeof traceSchema>;

export const traceKey = endpoint({
  ...inspect,
  path: '/pipelines/{id}/trace',
  summary: "Set a key's document, built now, beside the one in the index",
  body: traceSchema,
  response: z.object({
    verdict: z.enum(['equal', 'stale', 'missing', 'extra', 'absent', 'unbuildable']),
    documentId: z.string().nullable(),
    source: z.string().nullable().describe('JSON text.'),
    indexed: z.string().nullable().describe('JSON text.'),
    differences: z.array(differenceSchema),
    whyNoSource: z.string().nullable(),
    pending: z.boolean(),
    written: z
      .object({ at: timestamp, runId: z.int(), cause: z.enum(WRITE_CAUSES) })
      .nullable()
      .describe('When the engine last confirmed the document, by the ledger.'),
    rejection: rejectionSchema.nullable(),
  }),
});

const checklistSchema = z.object({ items: z.array(preflightCheckSchema) });

export const getPreflight = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/preflight',
  summary: 'Check what live sync or an incremental run needs of the source, and change nothing',
  role: 'editor',
  params: uuidParams,
  query: z.object({ mode: z.enum(['live', 'incremental']).default('live') }),
  response: checklistSchema,
});

export const fixPreflight = endpoint({
  ...inspect,
  path: '/pipelines/{id}/preflight/fix',
  summary: 'Run the SQL of the fixable checks for live sync in the source, then check again',
  response: checklistSchema,
});
