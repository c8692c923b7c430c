import type { ReactNode } from 'react';
import { CopyBox } from '@/components/ui/copy-box';
import { Notice } from '@/components/ui/notice';
import type { Problem } from '@/lib/model/errors';
import { WAITING_BOX, WAITING_YAML } from './state/use-problems';

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  // Text that waits has its error right under it.
  const listed = problems.filter(({ code }) => code !== WAITING_BOX && code !== WAITING_YAML);
  if (listed.length === 0) return null;
  return (
    <div className="space-y-2 px-4 pt-3">
      {listed.map(({ severity, message, remedy, sql }, position) => (
        <Notice key={position} tone={severity === 'error' ? 'danger' : 'warning'} title={message} className="p-2.5">
          {remedy && <p className="text-xs">{remedy}</p>}
          {sql && <CopyBox label="SQL" text={sql} />}
        </Notice>
      ))}
    </div>
  );
}
