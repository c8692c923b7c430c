import { z } from 'zod';
import { assertNoErrors } from '../errors';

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

type Advice = Partial<Pick<PreflightCheck, 'remedy' | 'sql' | 'fixable'>>;

function result(status: PreflightCheck['status']): (name: string, message: string, advice?: Advice) => PreflightCheck {
  return (name, message, advice) => ({ name, status, message, fixable: false, ...advice });
}

export const passed = result('ok');
export const warned = result('warning');
export const failed = result('failed');

export function assertPassed(checks: PreflightCheck[]): void {
  const failures = checks.filter((check) => check.status === 'failed');
  const problems = failures.map(({ message, remedy, sql }) => ({
    severity: 'error' as const,
    code: 'preflight',
    path: [],
    message,
    remedy,
    sql,
  }));
  assertNoErrors(problems, 'preflight');
}
