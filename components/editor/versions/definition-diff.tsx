import { structuredPatch } from 'diff';
import { useMemo, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { describeChange, pipelineChanges } from '@/lib/model/definition/changes';
import { carryOver, sameComments, type Written } from '@/lib/model/definition/comments';
import { printPipeline } from '@/lib/model/file/print';

const MAX_LISTED = 8;
/** Finding a minimal diff takes quadratic time, so past this many changed lines only the list is shown. */
const MAX_EDITED_LINES = 3000;
const LINE_STYLES: Record<string, string> = { '+': 'bg-success-soft text-success', '-': 'bg-danger-soft text-danger' };

interface DiffProps {
  before: Written;
  after: Written;
}

export function ChangeList({ before, after }: DiffProps): ReactNode {
  const changes = pipelineChanges(before.pipeline, after.pipeline).map(describeChange);
  if (!sameComments(carryOver(before.comments, before.pipeline, after.pipeline), after.comments))
    changes.push('comments changed');
  return (
    <ul aria-label="Changes" className="list-disc space-y-0.5 pl-4 text-xs wrap-anywhere marker:text-muted">
      {changes.slice(0, MAX_LISTED).map((change, position) => (
        <li key={position}>{change}</li>
      ))}
      {changes.length > MAX_LISTED && <li className="text-muted">and {changes.length - MAX_LISTED} more</li>}
    </ul>
  );
}

export function DefinitionDiff({ before, after }: DiffProps): ReactNode {
  const hunks = useMemo(
    () =>
      structuredPatch(
        '',
        '',
        printPipeline(before.pipeline, before.comments),
        printPipeline(after.pipeline, after.comments),
        '',
        '',
        {
          context: 2,
          maxEditLength: MAX_EDITED_LINES,
        },
      )?.hunks,
    [before.pipeline, before.comments, after.pipeline, after.comments],
  );
  if (hunks?.length === 0) return <p className="text-muted">The two are the same.</p>;
  return (
    <>
      <ChangeList before={before} after={after} />
      <div
        role="group"
        aria-label="Changed lines"
        tabIndex={0}
        className="max-h-80 divide-y overflow-y-auto rounded-lg border bg-canvas font-mono text-xs leading-5 empty:hidden"
      >
        {hunks?.map(({ oldStart, lines }) => (
          <div key={oldStart} className="py-1">
            {lines.map((line, position) => (
              <div
                key={position}
                className={cn(
                  'pr-3 pl-[10ch] -indent-[9ch] wrap-anywhere whitespace-pre-wrap text-muted',
                  LINE_STYLES[line.charAt(0)],
                )}
              >
                {line}
              </div>
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
