import { z } from 'zod';

/** One thing that a mode needs of the source. */
export const preflightCheckSchema = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  message: z.string(),
  remedy: z.string().optional(),
  sql: z.string().optional(),
  /** Whether Indexloom will run `sql` when asked to. */
  fixable: z.boolean(),
});
export type PreflightCheck = z.infer<typeof preflightCheckSchema>;
