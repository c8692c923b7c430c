import { z } from 'zod';

const tableKindSchema = z.enum(['table', 'partitioned', 'view', 'materialized_view', 'foreign']);

export const tableSummarySchema = z.object({
  schema: z.string(),
  table: z.string(),
  kind: tableKindSchema,
  /** The planner's estimate; null when it has none. */
  rows: z.number().nullable(),
});
export type TableSummary = z.infer<typeof tableSummarySchema>;

const columnTypeSchema = z.object({
  /** As people write it: `character varying(40)[]`. */
  display: z.string(),
  /** What to cast text to, with no length limit and domains unwrapped: `bpchar`, `public.mood[]`. */
  cast: z.string(),
  /** `pg_type.typname` once domains and arrays are unwrapped: `int8`, `timestamptz`, `citext`. */
  base: z.string(),
  /** `pg_type.typcategory` of that base type. */
  category: z.string(),
  array: z.boolean(),
  enumLabels: z.array(z.string()).optional(),
});
export type ColumnType = z.infer<typeof columnTypeSchema>;

const columnSchema = z.object({
  name: z.string(),
  type: columnTypeSchema,
  nullable: z.boolean(),
  /** The columns that a generated column is computed from. */
  generatedFrom: z.array(z.string()).optional(),
  /** In an index: a path inside another attribute, or one of the engine's own. It is mapped only when it is named. */
  inner: z.boolean().optional(),
});
export type Column = z.infer<typeof columnSchema>;

const keyEnd = z.object({ schema: z.string(), table: z.string(), columns: z.array(z.string()) });
const foreignKeySchema = z.object({ name: z.string(), from: keyEnd, to: keyEnd });
export type ForeignKey = z.infer<typeof foreignKeySchema>;

export const tableSchema = tableSummarySchema.extend({
  columns: z.array(columnSchema),
  /** In the order of the constraint; empty when there is none. */
  primaryKey: z.array(z.string()),
  /** Valid, whole-table indexes on plain columns. */
  indexes: z.array(z.object({ columns: z.array(z.string()), unique: z.boolean() })),
  /** Both those that leave this table and those that point at it. */
  foreignKeys: z.array(foreignKeySchema),
  /** Set where these are the rows of a SELECT, which counts as a view. */
  query: z.string().optional(),
  /** Set where this is an index of that type of engine. Its attributes have the nearest types of Postgres. */
  engine: z.string().optional(),
  /** Whether policies may hide rows from the connection's role. */
  rowSecurity: z.boolean(),
});
export type Table = z.infer<typeof tableSchema>;
