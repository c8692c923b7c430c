import type { ReactNode } from 'react';
import { errorReportSchema, toReport } from '@/lib/model/errors';
import { CopyBox } from './copy-box';
import { Notice } from './notice';

interface ErrorNoticeProps {
  /** Something thrown, or a stored error report. */
  error: unknown;
  actions?: ReactNode;
  className?: string;
}

/** Says what happened and what to do, with any SQL in a copy box. */
export function ErrorNotice({ error, ...props }: ErrorNoticeProps): ReactNode {
  const report =
    error instanceof Error ? toReport(error) : (errorReportSchema.safeParse(error).data ?? toReport(error));
  const others = report.problems?.slice(1) ?? [];
  return (
    <Notice tone="danger" title={report.message} {...props}>
      {report.remedy && <p>{report.remedy}</p>}
      {report.sql && <CopyBox label="SQL" text={report.sql} />}
      {others.length > 0 && (
        <ul className="list-disc pl-4">
          {others.map((problem, position) => (
            <li key={position}>{problem.message}</li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
