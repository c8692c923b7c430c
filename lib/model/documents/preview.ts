import { z } from 'zod';
import { problemSchema } from '../errors';

const { path } = problemSchema.shape;

const rejection = z.object({ code: z.string(), reason: z.string(), field: z.string().optional() });

const previewedDocumentSchema = z.object({
  /** In an entry that has no key, the row's position, counted from 1. */
  key: z.string(),
  id: z.string(),
  /** Valid JSON, even when cut short. Absent where the row is excluded or nothing could be built. */
  json: z.string().optional(),
  /** The size of the whole document. */
  bytes: z.number(),
  truncated: z.boolean(),
  /** The rule that keeps this row out of the index. Its path starts at the entry. */
  excluded: z.object({ path, message: z.string() }).optional(),
  rejection: rejection.optional(),
});
export type PreviewedDocument = z.infer<typeof previewedDocumentSchema>;

export const previewSchema = z.object({
  /** Empty where there is no such row. */
  documents: z.array(previewedDocumentSchema),
  /** The keys of the documents before and after these. */
  previous: z.string().optional(),
  next: z.string().optional(),
  elapsedMs: z.number(),
  /** Why a run might encode these otherwise. */
  caveat: z.string().optional(),
});
export type Preview = z.infer<typeof previewSchema>;

/** The query of one range of a load, and Postgres's plan for it. */
export const explanationSchema = z.object({ sql: z.string(), plan: z.string() });
export type Explanation = z.infer<typeof explanationSchema>;

export const rowCheckSchema = z.object({
  /** Rejected ones included. Fewer than asked for where the table, the time or the bytes ran out. */
  documents: z.number(),
  averageBytes: z.number(),
  largest: z.object({ key: z.string(), bytes: z.number() }).optional(),
  /** For each field, how often it occurred, and how often it was then null or empty. */
  fields: z.array(z.object({ field: z.string(), path, values: z.number(), nulls: z.number(), empty: z.number() })),
  /** The fields with numbers that a double cannot hold, which some engines round or cannot filter by. */
  inexact: z.array(z.object({ field: z.string(), values: z.number(), example: z.string() })),
  rejected: z.number(),
  /** The first few. */
  rejections: z.array(rejection.extend({ key: z.string() })),
  elapsedMs: z.number(),
});
export type RowCheck = z.infer<typeof rowCheckSchema>;
