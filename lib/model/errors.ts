import { z } from 'zod';

/** Something wrong with a pipeline, attached to the part of it that is at fault. */
export const problemSchema = z.object({
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  message: z.string(),
  /** Keys from the root of what was checked, such as `['indexes', 0, 'fields', 2, 'column']`. */
  path: z.array(z.union([z.string(), z.number()])),
  remedy: z.string().optional(),
  sql: z.string().optional(),
  line: z.number().optional(),
});
export type Problem = z.infer<typeof problemSchema>;
export type Path = Problem['path'];

/** The one error shape: in API replies, on stored runs and on the command line. */
export const errorReportSchema = z.object({
  code: z.string(),
  message: z.string(),
  remedy: z.string().optional(),
  sql: z.string().optional(),
  problems: z.array(problemSchema).optional(),
});
export type ErrorReport = z.infer<typeof errorReportSchema>;

type Details = Omit<ErrorReport, 'code' | 'message'> & { cause?: unknown };

/** A failure that users may read: a stable code, the cause in words, and what to do. Never holds a secret. */
export class IndexloomError extends Error {
  readonly code: string;
  readonly report: ErrorReport;

  constructor(code: string, message: string, { cause, ...details }: Details = {}) {
    super(message, { cause });
    this.name = 'IndexloomError';
    this.code = code;
    this.report = { code, message, ...details };
  }
}

/** A failure that may go away by itself, such as a dropped connection or a 429, so trying again is right. */
export class PassingError extends IndexloomError {}

export function toReport(error: unknown): ErrorReport {
  if (error instanceof IndexloomError) return error.report;
  // A failed drizzle query quotes its parameters, which may be secrets; its cause does not.
  if (error instanceof Error && 'params' in error && error.cause) return toReport(error.cause);
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}

/** Throws when any problem is an error, and reports them all together. */
export function assertNoErrors(problems: Problem[], code = 'invalid_pipeline'): void {
  const [first, ...others] = problems.filter((problem) => problem.severity === 'error');
  if (!first) return;
  const message = others.length > 0 ? `${first.message} (and ${others.length} more)` : first.message;
  throw new IndexloomError(code, message, { remedy: first.remedy, sql: first.sql, problems: [first, ...others] });
}

/** A clear no, which trying again will not change. */
export function isFinal(error: unknown): boolean {
  return error instanceof IndexloomError && !(error instanceof PassingError);
}

/** For a `catch` that takes a clear no for an answer. */
export function unlessFinal(error: unknown): undefined {
  if (!isFinal(error)) throw error;
}
