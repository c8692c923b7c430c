import { X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { unsetAt } from '@/lib/model/edits/at-path';
import type { Path, Problem } from '@/lib/model/errors';
import { ProblemList } from '../problem-list';
import { useActions, useEditor } from '../state/editor-context';

/** A scrolling column of sections, below their problems. A viewer can scroll it, and change nothing. */
export function SettingsForm({ problems = [], children }: { problems?: Problem[]; children: ReactNode }): ReactNode {
  const { readOnly } = useEditor();
  return (
    <div tabIndex={readOnly ? 0 : undefined} className="relative min-h-0 flex-1 overflow-y-auto">
      <ProblemList problems={problems} />
      <fieldset disabled={readOnly} className="min-w-0">
        {children}
      </fieldset>
    </div>
  );
}

interface SectionProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, hint, actions, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <div role="group" aria-labelledby={id} className="min-w-0 space-y-2.5 border-t px-4 py-3 first:border-t-0">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <h3 id={id} className="text-xs font-semibold">
            {title}
          </h3>
          {hint && <p className="text-xs text-muted">{hint}</p>}
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** A section for what few people set. It starts open when something in it is set. */
export function FoldedSection({
  title,
  open,
  children,
}: {
  title: string;
  open: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details open={open} className="border-t">
      <summary className="px-4 py-3 text-xs font-semibold -outline-offset-2 marker:text-muted">{title}</summary>
      <div className="space-y-3 px-4 pb-4">{children}</div>
    </details>
  );
}

/** As many controls to a row as fit. */
export function Grid({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <div className={cn('grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-3', className)}>{children}</div>;
}

export function RemoveButton({ label, path }: { label: string; path: Path }): ReactNode {
  const { edit } = useActions();
  return (
    <IconButton label={label} size="sm" onClick={() => edit((pipeline) => unsetAt(pipeline, path))}>
      <X />
    </IconButton>
  );
}
