import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import type { Problem } from '@/lib/model/errors';
import { formatPath } from '@/lib/model/problem';

export function FileProblems({ problems }: { problems: Problem[] }): ReactNode {
  return problems.map(({ severity, message, remedy, line, path }, position) => (
    <Notice
      key={position}
      tone={severity === 'error' ? 'danger' : 'warning'}
      title={line ? `Line ${line}: ${message}` : message}
    >
      {remedy && <p>{remedy}</p>}
      {path.length > 0 && <p className="font-mono text-xs">{formatPath(path)}</p>}
    </Notice>
  ));
}
