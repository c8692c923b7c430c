import { assertNoErrors } from '@/lib/model/errors';
import type { PreflightCheck } from '@/lib/model/preflight';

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
