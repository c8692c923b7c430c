import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { ConnectionTest } from '@/lib/model/connections/connection';

const NAMES = {
  reachable: 'Reachable',
  authenticated: 'Authenticated',
  readable: 'Allowed to read',
  writable: 'Allowed to write',
};

const STATUSES = {
  ok: { Icon: CircleCheck, colour: 'text-success', words: 'passed' },
  failed: { Icon: CircleX, colour: 'text-danger', words: 'failed' },
  skipped: { Icon: CircleDashed, colour: 'text-muted', words: 'not tried' },
};

export function TestSteps({ test: { ok, version, steps } }: { test: ConnectionTest }): ReactNode {
  return (
    <div role="status" className="space-y-2 rounded-lg border bg-canvas p-3">
      <p className="flex justify-between gap-3 font-medium">
        {ok ? 'The connection works' : 'The connection failed'}
        {version && <span className="font-mono text-xs leading-5 font-normal text-muted">version {version}</span>}
      </p>
      <ol className="space-y-1.5">
        {steps.map(({ name, status, message, remedy }) => {
          const { Icon, colour, words } = STATUSES[status];
          return (
            <li key={name} className="flex gap-2">
              <Icon className={cn('mt-0.5 size-4 shrink-0', colour)} />
              <div className="min-w-0 wrap-anywhere">
                <p className={cn(status === 'skipped' && 'text-muted')}>
                  {NAMES[name]}
                  <span className="sr-only">: {words}</span>
                </p>
                {message && <p className={status === 'failed' ? 'text-danger' : 'text-xs text-muted'}>{message}</p>}
                {remedy && <p className="text-muted">{remedy}</p>}
              </div>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
